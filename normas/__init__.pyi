from ._version import __version__
from .benchmarks.bench import bench
from .drafting.draft import Draft
from .drafting.drafter import draft
from .errors import NormasError, NoRuleFound, RuleError, RuleFileError
from .experiments.measures import consensus
from .experiments.optimise import optimise
from .experiments.statistics import resampled_interval
from .experiments.sweeps.results import Results
from .experiments.sweeps.runner import sweep
from .experiments.synthesis.synthesise import synthesise
from .experiments.tuning.tune import tune
from .language_models.answers import Answer
from .language_models.questions import Backend, Question
from .language_models.scenes import Scene
from .learning.bayes import BayesianLearner
from .learning.learner import Learner
from .learning.mining import AssociationLearner
from .logs.audit import audit
from .models.commons import Commons
from .models.junction import Junction
from .models.metanorms import Metanorms
from .models.model_population import ModelPopulation
from .models.naming_game import NamingGame
from .models.newcomer import Newcomer
from .models.parameters import Parameters
from .models.policy import Policy
from .models.reputation import IndirectReciprocity
from .models.self_government import SelfGovernment
from .models.simulation import Simulation
from .models.social_learning import SocialLearning
from .models.town import Town
from .norms.judgement import Judgement
from .norms.monitor import Monitor
from .norms.norm import Norm
from .norms.outcome import Outcome
from .norms.rule_set import Norms, load
from .perception.guard import Guard
from .perception.perceiver import Perceiver, perceiver
from .perception.scene_files import read_scenes
from .perception.witnessing import Readings
from .prolog.terms import Term, Variable
from .society.assembly import Assembly
from .society.gossip import Gossip
from .society.institution import Institution
from .society.minds.chat import ChatMind
from .society.minds.holding import ExpectationMind, SalienceMind
from .society.minds.learning import LearningMind
from .society.minds.mind import Mind
from .society.minds.weighing import CalculatingMind, CompliantMind, PlanningMind
from .society.reputation import Reputation
from .society.sanctioning import Authority, Peers, Quorum
from .society.witnesses import ByChance, ByGrid, ByNetwork
from .verification.diff import diff
from .verification.verify import verify
from .views.run_folder import save_run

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
    "ExpectationMind",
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
    "NoRuleFound",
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
    "SalienceMind",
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
