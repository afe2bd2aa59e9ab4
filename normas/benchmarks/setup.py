"""What the user chose for a benchmark run, and the models that are made from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from normas.drafting.drafter import Drafter
from normas.errors import NormasError
from normas.language_models.asker import Asker
from normas.language_models.choosing import chat_model, chat_options
from normas.language_models.questions import Backend
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver

_FOR_THE_MODEL_ONLY = ("reasoning_effort", "reply_tokens", "extra_body")


@dataclass(frozen=True)
class Setup:
    """`options` are those of `normas.perceiver`. `askers` collects each model that is made."""

    data: Path | None
    model: str | Backend
    seed: int = 0
    judge: str | Backend | None = None
    judge_base_url: str | None = None
    guard: str | Backend | None = None
    retrieval: str | None = None
    contact: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    askers: dict[str, Asker] = field(default_factory=dict)
    ways_of_asking: dict[str, str] = field(default_factory=dict)

    def _options(self, role: str) -> dict[str, Any]:
        """What suits one chat model may be refused by another that judges or guards it."""
        is_model = getattr(self, role) == self.model
        return {k: v for k, v in self.options.items() if is_model or k not in _FOR_THE_MODEL_ONLY}

    def perceiver(self, role: str = "model", shortlist: int | None = None) -> Perceiver:
        """The perceiver in a role. `shortlist` is the suite's own, which the user's replaces."""
        options = {**self._options(role), "shortlist": self.options.get("shortlist") or shortlist}
        perceiver = make_perceiver(getattr(self, role), seed=self.seed, **options)
        self.askers[role] = perceiver.asker
        if perceiver.way_of_asking == "scene":
            self.ways_of_asking[f"{role}_ask"] = "scene"
        return perceiver

    def drafter(self, perceiver: Perceiver) -> Drafter:
        """The model as a drafter of rules."""
        drafter = Drafter(self.model, perceiver, **self._options("model"))
        if drafter.asker is not perceiver.asker:
            self.askers["drafter"] = drafter.asker
        return drafter

    def chat(self, role: str = "model") -> Asker:
        """The chat model in a role."""
        options = chat_options(self._options(role))
        if role == "judge" and self.judge_base_url:
            options["base_url"] = self.judge_base_url
        self.askers[role] = chat_model(getattr(self, role), **options)
        return self.askers[role]

    @property
    def reply_limit(self) -> dict[str, int]:
        """For the settings of a suite whose replies are free text, which is cut at the limit."""
        limit = self.options.get("reply_tokens")
        return {"reply_tokens": limit} if limit else {}

    def find(self, pattern: str, source: str) -> list[Path]:
        """The data itself if it is a file, or else what matches at any depth under it."""
        if self.data is None:
            raise NormasError(f"this suite's data does not come with normas. {source}")
        if not self.data.exists():
            raise NormasError(f"{self.data}: no such file or folder")
        if self.data.is_file():
            return [self.data]
        found = [
            path
            for path in sorted(self.data.rglob(pattern))
            if not any(part.startswith((".", "__")) for part in path.relative_to(self.data).parts)
        ]
        if not found:
            raise NormasError(f"{self.data}: there is no {pattern} in it. {source}")
        return found
