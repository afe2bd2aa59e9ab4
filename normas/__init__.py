"""A neuro-symbolic toolkit for normative multi-agent systems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from normas._version import __version__

if TYPE_CHECKING:
    from normas.benchmarks.bench import bench
    from normas.drafting.drafter import Draft, draft
    from normas.errors import NormasError, RuleError, RuleFileError
    from normas.experiments.measures import consensus
    from normas.experiments.optimise import optimise
    from normas.experiments.results import Results
    from normas.experiments.statistics import resampled_interval
    from normas.experiments.sweeps.runner import sweep
    from normas.experiments.synthesis.synthesise import synthesise
    from normas.experiments.tuning.tune import tune
    from normas.language_models.answers import Answer
    from normas.language_models.questions import Backend, Question
    from normas.language_models.scenes import Scene
    from normas.logs.audit import audit
    from normas.models.commons import Commons
    from normas.models.junction import Junction
    from normas.models.metanorms import Metanorms
    from normas.models.model_population import ModelPopulation
    from normas.models.naming_game import NamingGame
    from normas.models.newcomer import Newcomer
    from normas.models.parameters import Parameters
    from normas.models.policy import Policy
    from normas.models.reputation import IndirectReciprocity
    from normas.models.self_government import SelfGovernment
    from normas.models.simulation import Simulation
    from normas.models.social_learning import SocialLearning
    from normas.models.town import Town
    from normas.norms.judgement import Judgement
    from normas.norms.monitor import Monitor
    from normas.norms.norm import Norm
    from normas.norms.outcome import Outcome
    from normas.norms.rule_set import Norms, load
    from normas.perception.guard import Guard
    from normas.perception.perceiver import Perceiver, perceiver
    from normas.perception.scene_files import read_scenes
    from normas.perception.witnessing import Readings
    from normas.prolog.terms import Term, Variable
    from normas.society.assembly import Assembly
    from normas.society.gossip import Gossip
    from normas.society.identification.bayes import BayesianLearner
    from normas.society.identification.learner import Learner
    from normas.society.identification.mining import AssociationLearner
    from normas.society.institution import Institution
    from normas.society.minds.chat import ChatMind
    from normas.society.minds.learning import LearningMind
    from normas.society.minds.mind import Mind
    from normas.society.minds.weighing import CalculatingMind, CompliantMind, PlanningMind
    from normas.society.reputation import Reputation
    from normas.society.sanctioning import Authority, Peers, Quorum
    from normas.society.witnesses import ByChance, ByGrid, ByNetwork
    from normas.verification.diff import diff
    from normas.verification.verify import verify
    from normas.views.run_folder import save_run

# Imported on first use: Mesa alone takes seconds, and `normas check` needs none of it.
_HOMES = {
    "Answer": "language_models.answers",
    "Assembly": "society.assembly",
    "AssociationLearner": "society.identification.mining",
    "Authority": "society.sanctioning",
    "Backend": "language_models.questions",
    "BayesianLearner": "society.identification.bayes",
    "ByChance": "society.witnesses",
    "ByGrid": "society.witnesses",
    "ByNetwork": "society.witnesses",
    "CalculatingMind": "society.minds.weighing",
    "ChatMind": "society.minds.chat",
    "Commons": "models.commons",
    "CompliantMind": "society.minds.weighing",
    "Draft": "drafting.drafter",
    "Gossip": "society.gossip",
    "Guard": "perception.guard",
    "IndirectReciprocity": "models.reputation",
    "Institution": "society.institution",
    "Judgement": "norms.judgement",
    "Junction": "models.junction",
    "Learner": "society.identification.learner",
    "LearningMind": "society.minds.learning",
    "Metanorms": "models.metanorms",
    "Mind": "society.minds.mind",
    "ModelPopulation": "models.model_population",
    "Monitor": "norms.monitor",
    "NamingGame": "models.naming_game",
    "Newcomer": "models.newcomer",
    "Norm": "norms.norm",
    "NormasError": "errors",
    "Norms": "norms.rule_set",
    "Outcome": "norms.outcome",
    "Parameters": "models.parameters",
    "Peers": "society.sanctioning",
    "Perceiver": "perception.perceiver",
    "PlanningMind": "society.minds.weighing",
    "Policy": "models.policy",
    "Question": "language_models.questions",
    "Quorum": "society.sanctioning",
    "Readings": "perception.witnessing",
    "Reputation": "society.reputation",
    "Results": "experiments.results",
    "RuleError": "errors",
    "RuleFileError": "errors",
    "Scene": "language_models.scenes",
    "SelfGovernment": "models.self_government",
    "Simulation": "models.simulation",
    "SocialLearning": "models.social_learning",
    "Term": "prolog.terms",
    "Town": "models.town",
    "Variable": "prolog.terms",
    "audit": "logs.audit",
    "bench": "benchmarks.bench",
    "consensus": "experiments.measures",
    "diff": "verification.diff",
    "draft": "drafting.drafter",
    "load": "norms.rule_set",
    "optimise": "experiments.optimise",
    "perceiver": "perception.perceiver",
    "read_scenes": "perception.scene_files",
    "resampled_interval": "experiments.statistics",
    "save_run": "views.run_folder",
    "sweep": "experiments.sweeps.runner",
    "synthesise": "experiments.synthesis.synthesise",
    "tune": "experiments.tuning.tune",
    "verify": "verification.verify",
}

__all__ = [
    "Answer",
    "Assembly",
    "AssociationLearner",
    "Authority",
    "Backend",
    "BayesianLearner",
    "ByChance",
    "ByGrid",
    "ByNetwork",
    "CalculatingMind",
    "ChatMind",
    "Commons",
    "CompliantMind",
    "Draft",
    "Gossip",
    "Guard",
    "IndirectReciprocity",
    "Institution",
    "Judgement",
    "Junction",
    "Learner",
    "LearningMind",
    "Metanorms",
    "Mind",
    "ModelPopulation",
    "Monitor",
    "NamingGame",
    "Newcomer",
    "Norm",
    "NormasError",
    "Norms",
    "Outcome",
    "Parameters",
    "Peers",
    "Perceiver",
    "PlanningMind",
    "Policy",
    "Question",
    "Quorum",
    "Readings",
    "Reputation",
    "Results",
    "RuleError",
    "RuleFileError",
    "Scene",
    "SelfGovernment",
    "Simulation",
    "SocialLearning",
    "Term",
    "Town",
    "Variable",
    "__version__",
    "audit",
    "bench",
    "consensus",
    "diff",
    "draft",
    "load",
    "optimise",
    "perceiver",
    "read_scenes",
    "resampled_interval",
    "save_run",
    "sweep",
    "synthesise",
    "tune",
    "verify",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'normas' has no attribute {name!r}")
        return getattr(import_module(f"normas.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
