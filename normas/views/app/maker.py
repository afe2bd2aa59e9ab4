"""From the page's controls to a run of the model that the app was started with."""

from collections.abc import Callable, Mapping
from os import PathLike
from typing import Any

from normas.errors import NormasError
from normas.experiments.runs import making
from normas.experiments.runs.making import Setting
from normas.experiments.runs.run import Run
from normas.norms.rule_set import Norms
from normas.perception.oracles import is_noisy
from normas.perception.perceiver import Perceiver, perceiver
from normas.views.app.live import LiveRun

READER, _SEED = "perceiver", "seed"


class Maker:
    """A model's class with its settings.

    Args:
        given: The texts of `--set`.
        checked: Turns settings and rules into the model's arguments.
        model: The name and the perceiver that its witnesses get, if it takes one.

    Attributes:
        first: The value of each control at the start. A text field's is text.
    """

    def __init__(
        self,
        kind: Any,
        given: Mapping[str, str],
        seed: int,
        checked: Callable[[dict[str, Any], Any], dict[str, Any]],
        model: tuple[str, Perceiver] | None,
    ) -> None:
        self.kind, self.name, self._checked, self._model = (
            kind,
            making.name_of(kind),
            checked,
            model,
        )
        self.adjustable: tuple[str, ...] = getattr(kind, "adjustable", ())
        self.sliders: Mapping[str, Any] = getattr(kind, "sliders", {})
        self.takes_norms = "norms" in making.arguments_of(kind)
        self.readers = (
            [*dict.fromkeys([model[1].name.partition(" (")[0], "oracle"])] if model else []
        )
        self._settings = {_SEED: Setting(_SEED, _SEED, seed), **making.settings_of(kind)}
        self._prepared: dict[Any, Any] = {}
        values = checked({**getattr(kind, "live_settings", {}), **given}, None)
        if making.checks_parameters(kind):
            own = {name: v for name, v in values.items() if name in self._settings}
            values |= {name: getattr(kind.parameter_class.checked(own), name) for name in own}
        self._settings |= {n: Setting(n, n, None) for n in values.keys() - self._settings.keys()}
        self.first = {
            n: self._shown(s, values.get(n, s.default)) for n, s in self._settings.items()
        }
        self.first[READER] = self.readers[0] if model else None

    def _shown(self, setting: Setting, value: Any) -> Any:
        if isinstance(setting.default, bool) or setting.choices or setting.name in self.sliders:
            return value
        is_plain = isinstance(value, int | float | str | PathLike)
        return str(value) if is_plain else ""

    def sections(self) -> dict[str, list[Setting]]:
        """The controls, under their headings."""
        later = [each for name, each in self._settings.items() if name not in self.adjustable]
        at_once = [self._settings[name] for name in self.adjustable]
        return ({"At once": at_once} if at_once else {}) | {"At the next reset": later}

    def asks(self, chosen: Mapping[str, Any]) -> bool:
        """Whether making it may put questions to a language model."""
        return bool(
            self._model and chosen[READER] != "oracle" and not self._model[1].asker.is_instant
        )

    def make(self, chosen: Mapping[str, Any], rules: Norms | None) -> LiveRun:
        """An empty field means the default."""
        if not (seed := chosen[_SEED].strip()).isdecimal():
            raise NormasError(f"a seed is a whole number from 0, not {seed!r}")
        values = {
            name: chosen[name]
            for name, each in self._settings.items()
            if name != _SEED and chosen[name] not in ("", self._shown(each, each.default))
        }
        arguments = self._checked(values, rules)
        with making.located_errors(self.kind):
            if self._model:
                arguments[READER] = self._perceiver(chosen[READER], int(seed))
            if hasattr(self.kind, "prepare"):
                arguments = self.kind.prepare(arguments, self._prepared)
            with making.seeded_globals(int(seed)):
                model = making.make_model(self.kind, arguments, int(seed))
            return LiveRun(Run(model, arguments, int(seed)), chosen)

    def _perceiver(self, reader: str, seed: int) -> Perceiver | str:
        """A model that prepares takes a noisy oracle's name, and seeds its errors itself."""
        assert self._model is not None
        name, own = self._model
        if reader != "oracle" and not is_noisy(name):
            return own
        name = name if reader != "oracle" else reader
        return name if hasattr(self.kind, "prepare") else perceiver(name, seed=seed)
