"""Load a draft, run its cases, and lay each fault at its rule."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from normas.drafting.reading import AGENT, Case, Reading, Rule
from normas.errors import RuleFileError
from normas.norms.clauses import Clause, read_clauses
from normas.norms.rule_set import Norms
from normas.norms.sources import text_sources
from normas.norms.writing import as_clause, rule_file
from normas.prolog.terms import Term, Text, term_text

# Another norm may stand against the one that a case breaks, which `normas check` warns of.
_BREACHES = ("violated", "excused", "conflict")


@dataclass
class Checked:
    """A rule file, and what is wrong with its rules and their support.

    Attributes:
        refused: The cause for each clause of the support that does not load, by its text.
        examples: The cases that passed, each with all the outcomes that the engine gave.
    """

    text: str
    faults: dict[Rule, list[str]] = field(default_factory=lambda: defaultdict(list))
    refused: dict[str, str] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)


def check(reading: Reading) -> Checked:
    """Cases are run only once the file loads."""
    checked = Checked(rule_file([*reading.kept, *reading.clauses()]))
    cases = [(rule, case) for rule in reading.rules for case in rule.cases]
    # An example that expects no outcome fails with a list of them all.
    asked = "".join(f"example(case, {_given(case)}, {_fine(case)}).\n" for _, case in cases)
    try:
        norms = Norms.from_text(checked.text + asked)
    except RuleFileError as refusal:
        clauses = read_clauses(text_sources(checked.text, "<text>")[-1])
        for problem in refusal.problems:
            place = problem.line - checked.text.count("\n") - 1
            if place >= 0:
                rule, case = cases[place]
                checked.faults[rule].append(f"{_named(case)} is refused: {problem.message}")
            else:
                before = [each for each in clauses if each.line <= problem.line]
                _blame(reading, (before or clauses)[-1], problem.message, checked)
        return checked
    results = norms.compiled.example_results()
    for (rule, case), (*_, found) in zip(cases, results, strict=True):
        if faults := list(_faults(norms, rule, case, found)):
            checked.faults[rule] += [f"{_named(case)} {fault}" for fault in faults]
        else:
            checked.examples.append(_example(rule, case, found))
    return checked


def _blame(reading: Reading, clause: Clause, message: str, checked: Checked) -> None:
    if any(as_clause(term).text == clause.text for term in reading.support):
        checked.refused[clause.text] = f"{clause.text} is refused: {message}"
        return
    name = clause.term[1] if clause.norm or clause.term.name == "overrides" else None
    for rule in [each for each in reading.rules if each.norm.id == name] or reading.rules:
        checked.faults[rule].append(f"its norm is refused: {message}")


def _faults(norms: Norms, rule: Rule, case: Case, found: list[Term]) -> Iterator[str]:
    """A permission is tried by what it does to the norms that it overrides."""
    if errors := [each for each in found if each.name == "error"]:
        yield f"fails: {norms.compiled.error(errors[0][1])}"
        return
    outcomes = [item for kind, _, item in found if kind == "extra" and item[2] == AGENT]
    if rule.norm.kind in ("permitted", "exempt"):
        kinds = {kind for kind, norm, _ in outcomes if norm in rule.overrides} & {"violated"}
    else:
        kinds = {kind for kind, norm, _ in outcomes if norm == rule.norm.id}
    if case.is_breach and not kinds.intersection(_BREACHES):
        yield "gives no violation, and should"
    elif not case.is_breach and "violated" in kinds:
        yield "gives a violation, and should not"
    elif "violated" in kinds and any(each.name == "missing" for each in found):
        yield f"does not give fine({case.fine})"


def _example(rule: Rule, case: Case, found: list[Term]) -> str:
    outcomes = [(step, item) for kind, step, item in found if kind == "extra"]
    if case.fine is not None and len(outcomes) == len(found):
        outcomes.append(("any", ("sanction", AGENT, ("fine", case.fine))))
    expected = [item if step == "any" else (":", step, item) for step, item in outcomes]
    name = term_text(Text(f"{rule.norm.id}: {case.name}"))
    return f"example({name},\n        {_given(case)},\n        {_listed(expected)})."


def _named(case: Case) -> str:
    return f'its case "{case.name}", {_given(case)},'


def _given(case: Case) -> str:
    return _listed(case.given)


def _fine(case: Case) -> str:
    return _listed([] if case.fine is None else [("sanction", AGENT, ("fine", case.fine))])


def _listed(items: list[object]) -> str:
    def written(item: object) -> str:
        match item:
            case (":", int(step), event):
                return f"{step}: {term_text(event)}"
        return term_text(item)

    return f"[{', '.join(map(written, items))}]"
