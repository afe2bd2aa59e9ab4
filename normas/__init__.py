"""A neuro-symbolic toolkit for normative multi-agent systems."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from normas._version import __version__

if TYPE_CHECKING:
    from normas.errors import NormasError, RuleError, RuleFileError
    from normas.models.town import Town
    from normas.norms.judgement import Judgement
    from normas.norms.monitor import Monitor
    from normas.norms.outcome import Outcome
    from normas.norms.rule_set import Norms, load
    from normas.perception.guard import Guard
    from normas.perception.perceiver import Perceiver, perceiver
    from normas.perception.questions import Answer, Backend, Question
    from normas.perception.scenes import Scene, read_scenes
    from normas.prolog.terms import Term
    from normas.views.bench import bench
    from normas.views.run_folder import save_run

# Imported on first use: Mesa alone takes seconds, and `normas check` needs none of it.
_HOMES = {
    "Answer": "perception.questions",
    "Backend": "perception.questions",
    "Guard": "perception.guard",
    "Judgement": "norms.judgement",
    "Monitor": "norms.monitor",
    "NormasError": "errors",
    "Norms": "norms.rule_set",
    "Outcome": "norms.outcome",
    "Perceiver": "perception.perceiver",
    "Question": "perception.questions",
    "RuleError": "errors",
    "RuleFileError": "errors",
    "Scene": "perception.scenes",
    "Term": "prolog.terms",
    "Town": "models.town",
    "bench": "views.bench",
    "load": "norms.rule_set",
    "perceiver": "perception.perceiver",
    "read_scenes": "perception.scenes",
    "save_run": "views.run_folder",
}

__all__ = [
    "Answer",
    "Backend",
    "Guard",
    "Judgement",
    "Monitor",
    "NormasError",
    "Norms",
    "Outcome",
    "Perceiver",
    "Question",
    "RuleError",
    "RuleFileError",
    "Scene",
    "Term",
    "Town",
    "__version__",
    "bench",
    "load",
    "perceiver",
    "read_scenes",
    "save_run",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'normas' has no attribute {name!r}")
        return getattr(import_module(f"normas.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
