"""An assessment rule of indirect reciprocity, as Prolog's verdicts on the eight situations."""

import os
import re
from itertools import product
from typing import TypeAlias

from normas.errors import NormasError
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
    norms = []
    for number, (letter, (donor, other, helped)) in enumerate(
        zip(written, SITUATIONS, strict=True)
    ):
        if letter == "B":
            tests = [
                f"{'' if is_good else 'not'}(good({who}))"
                for who, is_good in (("D", donor), ("R", other))
            ]
            act = "help" if helped else "refuse"
            norms.append(
                f"norm(case_{number + 1}, forbidden({act}(D, R)), [if(({', '.join(tests)}))])."
            )
    return Norms.from_text(_WORDS + "\n".join(norms), written)


def assessment_of(norms: Norms) -> Assessment:
    """A donor is good afterwards unless it violated a norm."""

    def is_good(donor: bool, recipient: bool, helped: bool) -> bool:
        facts = [*["good(donor)"] * donor, *["good(recipient)"] * recipient]
        facts.append(f"{'help' if helped else 'refuse'}(donor, recipient)")
        try:
            judgement = norms.judge(facts, agents=["donor", "recipient"])
        except NormasError as cause:
            raise NormasError(f"{norms.name}: a donation cannot be judged: {cause}") from None
        return not any(violation.agent == "donor" for violation in judgement.violations)

    return {situation: is_good(*situation) for situation in SITUATIONS}


def action_of(code: str | None, assessment: Assessment) -> Action:
    """Four letters such as CDCD or, by default, to help just where that saves one's name."""
    if code is not None:
        return {meeting: letter == "C" for meeting, letter in zip(MEETINGS, code, strict=True)}
    return {m: assessment[*m, True] and not assessment[*m, False] for m in MEETINGS}
