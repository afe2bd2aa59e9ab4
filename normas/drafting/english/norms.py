"""Make a norm of each statement, with the cases that show what it was read as."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import Any

from normas.drafting.english.phrases import WHO
from normas.drafting.english.statements import Statement
from normas.drafting.english.vocabulary import PREFIXES, DraftVocabulary, unique
from normas.drafting.reading import AGENT, Case, Reading, Rule
from normas.norms.clauses import substituted, subterms
from normas.norms.helpers import goals_in
from normas.norms.norm import Norm
from normas.norms.outline import signature
from normas.norms.writing import norms_in
from normas.perception.words import content_words
from normas.prolog.terms import Term, Variable

_A, _AMOUNT = Variable("A"), Variable("Amount")
_RELAXES = {"permitted": "forbidden", "exempt": "obliged"}
_MINUTES = {"minutes": 1, "hours": 60, "days": 1_440, "weeks": 10_080}
# The fewest and the most days in one of each.
_DAYS = {"working_days": (1, 3), "months": (28, 31), "years": (365, 366)}


def add_rules(reading: Reading, statements: list[Statement]) -> None:
    """What is only ever obliged with no deadline is `open`: silence about it convicts nobody."""
    statements = _merged(statements)
    actions = {each for rule in statements for each in (rule.conduct, rule.trigger) if each}
    undated = [rule for rule in statements if rule.kind == "obliged" and not rule.within]
    closed = {rule.conduct for rule in statements if rule not in undated and rule.kind != "exempt"}
    closed |= {each for r in statements for each in (*r.conditions, *r.exceptions, r.trigger or "")}
    words = DraftVocabulary(reading, actions, {rule.conduct for rule in undated} - closed)
    rules: dict[Statement, Rule] = {}
    for statement in sorted(statements, key=lambda each: not each.is_breachable):
        relaxed = _relaxed_by(reading, statement, statements)
        norm = _norm(statement, relaxed, words)
        norm = norm.adding(("text", reading.source(*statement.sentences)))
        taken = [*(reading.base.ids if reading.base else ()), *(r.norm.id for r in rules.values())]
        norm = _as_amendment(reading, statement, norm) or replace(norm, id=unique(norm.id, taken))
        overrides = [rules[relaxed].norm.id] if relaxed else _opposed_in_base(reading, norm)
        rules[statement] = Rule(_without_singletons(norm), statement.sentences, [], overrides)
    reading.rules = [rules[each] for each in statements]
    for statement, rule in rules.items():
        if statement.is_breachable:
            rule.cases = list(_cases(statement, words, reading.step or "day"))


def _merged(statements: list[Statement]) -> list[Statement]:
    """A rule that is stated again, as with its sanction, is one rule."""
    found: dict[str, Statement] = {}
    for each in statements:
        first = found.setdefault(repr(replace(each, sentences=[], sanctions=[])), each)
        if first is not each:
            first.sentences += each.sentences
            first.sanctions += [one for one in each.sanctions if one not in first.sanctions]
    return list(found.values())


def _relaxed_by(reading: Reading, rule: Statement, others: list[Statement]) -> Statement | None:
    """A permission to park in the yard is an exception to a ban on parking."""
    own = set(content_words(rule.conduct))
    for other in (each for each in others if each.kind == _RELAXES.get(rule.kind)):
        words = set(content_words(other.conduct))
        if words <= own and (rule.conduct != other.conduct or rule.conditions):
            return other
        if words & own:
            says = f"it is not taken as an exception to sentence {other.sentences[0]}"
            reading.warnings.append((rule.sentences[0], says))
    return None


def _norm(rule: Statement, relaxed: Statement | None, words: DraftVocabulary) -> Norm:
    own = words.term(rule.conduct, _A, _AMOUNT)
    content = words.term(relaxed.conduct, _A) if relaxed else own
    options: list[Any] = [("on", words.term(rule.trigger, _A))] if rule.trigger else []
    conditions = [words.term(each, _A) for each in rule.conditions]
    limits = [(rule.limit[0], _AMOUNT, rule.limit[1])] if rule.limit else []
    if rule.kind != "obliged":
        conditions += limits
    elif not _binds_someone(rule):
        conditions.insert(0, ("agent", _A))
    if relaxed and relaxed.conduct != rule.conduct and rule.kind == "permitted":
        conditions.append(own)
    if conditions:
        options.append(("if", reduce(lambda rest, goal: (",", goal, rest), reversed(conditions))))
    options += [("unless", words.term(each, _A)) for each in rule.exceptions]
    if rule.kind == "obliged":
        options += [("such_that", each) for each in limits]
    if rule.within:
        options.append(("within", rule.within))
    options += [("sanction", each) for each in rule.sanctions]
    return Norm(f"{PREFIXES[rule.kind]}_{own.name}", rule.kind, content, options)


def _binds_someone(rule: Statement) -> bool:
    return any(WHO in each for each in [*rule.conditions, rule.trigger or ""])


def _without_singletons(norm: Norm) -> Norm:
    parts = list(subterms(norm.term))
    lone = {part: None for part in (_A, _AMOUNT) if parts.count(part) == 1}
    content, *options = substituted([norm.content, *norm.options], lone)
    return replace(norm, content=content, options=options)


def _opposed_in_base(reading: Reading, norm: Norm) -> list[str]:
    return [each.id for each in _on_the_same_act(reading, norm, _RELAXES.get(norm.kind))]


def _on_the_same_act(reading: Reading, norm: Norm, kind: str | None) -> list[Norm]:
    if reading.base is None:
        return []
    old = map(norms_in(reading.base.compiled.sources).__getitem__, reading.base.ids)
    act = signature(norm.content)
    return [each for each in old if (each.kind, signature(each.content)) == (kind, act)]


def _as_amendment(reading: Reading, rule: Statement, norm: Norm) -> Norm | None:
    """A rule restates the one norm that is of its kind, on its act, and for the same occasions.

    Exceptions stay, and so do a deadline and a sanction unless the rule gives its own.
    """
    alike = _on_the_same_act(reading, norm, norm.kind)
    alike = [each for each in alike if _occasions(reading, each) == _occasions(reading, norm)]
    if len(alike) != 1:
        return None
    (old,) = alike
    places = zip(old.content.args, norm.content.args, strict=True)
    names = {mine: new for mine, new in places if isinstance(mine, Variable)}
    given = {each.name for each in norm.options} - {"unless"} | {"if", "on", "source", "dormant"}
    given |= {"ladder"} if rule.sanctions else set()
    for option in (each for each in old.options if each.name not in given):
        needs = {part for part in subterms(option) if isinstance(part, Variable)} - names.keys()
        if option.name == "unless" or not needs:
            norm = norm.adding(substituted(option, names))
        else:
            says = f"{old.id} loses its {option}, which needs the condition that is replaced"
            reading.warnings.append((rule.sentences[0], says))
    return replace(norm, id=old.id, options=list(dict.fromkeys(norm.options)))


def _occasions(reading: Reading, norm: Norm) -> tuple[set[str], bool]:
    """The words that a norm's `on` and `if` have, and whether it tests its act's figures."""
    occasions = [each for each in norm.options if each.name in ("on", "if")]
    goals = [*goals_in(replace(norm, options=occasions).term), *subterms(norm.option("on"))]
    new = {term[1][0] if isinstance(term[1], Term) else term[1] for term in reading.support}
    old = reading.base.vocabulary.declarations.values() if reading.base else ()
    words = new | {each.name for each in old if not each.internal} | {"violated"}
    figures = {each for each in norm.content.args[1:] if isinstance(each, Variable)}
    tests_figures = any(part in figures for part in subterms(occasions) if type(part) is Variable)
    return {goal.name for goal in goals if isinstance(goal, Term)} & words, tests_figures


def _cases(rule: Statement, words: DraftVocabulary, step: str) -> Iterator[Case]:
    def given(sentence: str, amount: Any = 1) -> Any:
        return words.term(sentence, AGENT, amount, other=1)

    sentences = [*filter(None, [rule.trigger]), *rule.conditions]
    occasion, figure = list(map(given, sentences)), rule.limit[1] if rule.limit else 1
    done = given(rule.conduct, figure + 1 if rule.kind == "forbidden" else figure)
    if rule.kind == "forbidden":
        breach = [*occasion, done]
        yield Case("broken", breach, True)
        if rule.limit:
            yield Case("at the limit", [*occasion, given(rule.conduct, figure)], False)
        if occasion:
            yield Case("a condition is not met", breach[1:], False)
    else:
        breach = occasion
        if rule.within:
            opened = [
                (":", 1, each if words.is_action(sentence) else ("start", each))
                for sentence, each in zip(sentences, occasion, strict=True)
            ]
            soon, late = _steps(rule.within, step)
            yield Case("in time", [*opened, (":", 1 + soon, done)], False)
            yield Case("too late", [*opened, (":", 2 + late, done)], True)
        else:
            yield Case("kept", [*occasion, done], False)
            if _binds_someone(rule):
                yield Case("not kept", occasion, True)
    for number, exception in enumerate(rule.exceptions, 1):
        yield Case(f"exception {number}", [*breach, given(exception)], False)


def _steps(within: Term, step: str) -> tuple[int, int]:
    """The fewest and the most steps that a duration can be."""
    unit, count = within
    fewest, most = (
        (_MINUTES["days"] * n for n in _DAYS[unit]) if unit in _DAYS else [_MINUTES[unit]] * 2
    )
    return count * fewest // _MINUTES[f"{step}s"], count * most // _MINUTES[f"{step}s"]
