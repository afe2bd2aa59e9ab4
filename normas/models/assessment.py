"""An assessment rule of indirect reciprocity, as Prolog's verdicts on the eight situations."""

import os
import re
from collections.abc import Sequence
from itertools import product
from typing import TypeAlias

from normas.errors import NormasError, warn
from normas.models.ignored import warn_of_ignored
from normas.norms.outcome import Outcome
from normas.norms.rule_set import Norms, as_norms

# Whether the donor is good afterwards, by whether it is good, the recipient is, and it helped.
Assessment: TypeAlias = dict[tuple[bool, bool, bool], bool]
# Whether to help, by whether the donor is good and the recipient is.
Action: TypeAlias = dict[tuple[bool, bool], bool]

SITUATIONS = [(donor, other, helped) for donor, other, helped in product((True, False), repeat=3)]
MEETINGS = [(donor, recipient) for donor, recipient in product((True, False), repeat=2)]
_WORDS = """\
action(help(Who, Whom), "{Who} helped {Whom}.").
action(refuse(Who, Whom), "{Who} refused to help {Whom}.").
fact(good(Who), "{Who} is well thought of.").
"""


def assessment_norms(written: Norms | str | os.PathLike[str]) -> Norms:
    """A rule set, a name or a path, or else eight letters such as GBGGGBGG written out as one."""
    if not (isinstance(written, str) and re.fullmatch("[GB]{8}", written)):
        return as_norms(written)
    norms = [
        _prohibition(f"case_{number + 1}", *situation)
        for number, situation in enumerate(SITUATIONS)
        if written[number] == "B"
    ]
    return Norms.from_text(_WORDS + "\n".join(norms), written)


def _prohibition(name: str, donor: bool, recipient: bool, helped: bool) -> str:
    act = "help" if helped else "refuse"
    of_donor = "(good(D))" if donor else "not(good(D))"
    of_recipient = "(good(R))" if recipient else "not(good(R))"
    return f"norm({name}, forbidden({act}(D, R)), [if(({of_donor}, {of_recipient}))])."


def _violations(norms: Norms, donor: bool, recipient: bool, helped: bool) -> Sequence[Outcome]:
    facts = ["help(donor, recipient)" if helped else "refuse(donor, recipient)"]
    if donor:
        facts.append("good(donor)")
    if recipient:
        facts.append("good(recipient)")
    try:
        return norms.judge(facts, agents=["donor", "recipient"]).violations
    except NormasError as cause:
        raise NormasError(f"{norms.name}: a donation cannot be judged: {cause}") from None


def assessment_of(norms: Norms) -> Assessment:
    """A donor is good afterwards unless it violated a norm."""
    return {
        situation: all(violation.agent != "donor" for violation in _violations(norms, *situation))
        for situation in SITUATIONS
    }


def warn_of_unheeded(norms: Norms, model: str) -> None:
    """Warn of what has no bearing on a donor's name."""
    warn_of_ignored(norms, model, [("help", 2), ("refuse", 2), ("good", 1)], sanctions=False)
    violations = [each for situation in SITUATIONS for each in _violations(norms, *situation)]
    for name in sorted({each.norm for each in violations if each.agent != "donor"}):
        norm = norms.compiled.norms[name]
        warn(f"{norm.file}:{norm.line}: in {name}, {model} ignores a recipient's violations")


def action_of(code: str | None, assessment: Assessment) -> Action:
    """Four letters such as CDCD or, by default, to help just where that saves one's name."""
    if code is not None:
        return {meeting: letter == "C" for meeting, letter in zip(MEETINGS, code, strict=True)}
    return {m: assessment[*m, True] and not assessment[*m, False] for m in MEETINGS}
