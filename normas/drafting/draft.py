"""A drafted rule file, with an account of how the prose was read."""

from dataclasses import dataclass, field
from typing import NamedTuple

from normas.language_models.usage import Usage
from normas.norms.rule_set import Norms


class Note(NamedTuple):
    """Something that is said of a sentence of the prose, or of the sentences of one rule."""

    sentence: str
    says: str


@dataclass(frozen=True)
class Draft:
    """A rule file, with an account of how the prose was read. Get one from `normas.draft`.

    Attributes:
        text: The rule file. It has the rules that it extends too.
        norms: The same, loaded.
        understood: What each drafted norm does, in plain sentences.
        left_out: The sentences that gave no norm, each with the cause.
        warnings: What to look at: the drafter's doubts, and the warnings of `normas check`.
        step: What a step is worth, such as `day`, or None if there is no deadline.
        notice: Says that some of the model's answers failed, if any did.
        usage: The questions, calls and tokens that it took.
        amends: The ids of the norms that it restates, in the rules that it extends.
        proposal: The clauses that are new or changed, which an institution enacts.

    Examples:
        >>> import normas
        >>> print(normas.draft("Do not feed the ducks.").explain())
        Understood:
          "Do not feed the ducks."
            no_feed_duck: It is a violation if someone fed the ducks.
    """

    text: str
    norms: Norms
    understood: tuple[Note, ...]
    left_out: tuple[Note, ...]
    warnings: tuple[Note, ...]
    step: str | None
    notice: str | None
    usage: Usage
    amends: tuple[str, ...] = ()
    proposal: str = field(default="", repr=False)

    def explain(self) -> str:
        """Give an account of the draft.

        Returns:
            Lines that say what was understood, what was left out, and what to look at.
        """
        lines = [self.notice] if self.notice else []
        for title, notes in self._sections():
            lines += [f"{title}:", *(f'  "{n.sentence}"\n    {n.says}' for n in notes)]
        if self.step:
            lines.append(f"A step is one {self.step}.")
        return "\n".join(lines)

    def _sections(self) -> list[tuple[str, tuple[Note, ...]]]:
        every = {"Understood": self.understood, "Left out": self.left_out, "Check": self.warnings}
        return [(title, notes) for title, notes in every.items() if notes]

    def _repr_html_(self) -> str:
        from normas.views.displays import html

        rows = [(title, *note) for title, notes in self._sections() for note in notes]
        title = self.notice or f"Norms drafted: {len(self.understood)}"
        return html("table", title, ("", "the prose", "the draft"), rows)
