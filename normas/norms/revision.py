"""Enact, amend and repeal norms in a rule set's clauses."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count

from normas.errors import NormasError, suggestion
from normas.norms.clauses import Clause, clauses_of, read_clauses, sources_of
from normas.norms.engine.rules import CompiledRules
from normas.norms.engine.source import Source, check_nesting
from normas.norms.helpers import helpers_of, with_helpers_renamed
from normas.norms.norm import Norm
from normas.norms.outline import Signature
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term

_EARLIER = " (earlier "


@dataclass(frozen=True)
class Change:
    """One change of the norms.

    Attributes:
        step: The first step in which it holds.
        kind: `enact`, `amend` or `repeal`.
        norm: The norm's id, or the name of an amended helper.
        by: The name of whoever proposed it, or None.
        before: The clause as it was, or None for an enactment.
        after: The clause as it is now, or None for a repeal.
    """

    step: int
    kind: str
    norm: str
    by: object = None
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True)
class Revision:
    """The rules from a step on.

    Attributes:
        changes: Those of `timeline/revision.pl`, for a timeline's state.
        request: What was asked for: `enact(Text)`, `amend(Id, ..., Text)` or `repeal(Id)`.
        made: What that changed.
    """

    step: int
    norms: Norms
    changes: tuple[Term, ...]
    request: Term
    made: tuple[Change, ...]


def repeated(compiled: CompiledRules, step: int, request: Term, owing: Set[str]) -> Revision:
    """Make a revision again from its request, which was granted once."""
    kind, *parts = request
    if not all(isinstance(part, str) for part in parts):
        raise NormasError(f"{request!s:.80} is no change of the norms")
    name = "" if kind == "enact" else parts[0]
    source = Source(source_name(kind, step), "" if kind == "repeal" else parts[-1])
    check_nesting(source.text, source.name)
    clauses = read_clauses(source)
    brought_in = {clause.norm for clause in clauses if clause.norm} - {*parts[:-1]}
    return Redraft(compiled, step, brought_in, owing).revision(kind, name, clauses, set())


def source_name(kind: str, step: int) -> str:
    """What explanations and errors call the text of a change."""
    return f"<{'amendment' if kind == 'amend' else 'enactment'} for step {step}>"


class Redraft:
    """A working copy of some rules, for one change.

    Args:
        compiled: The rules as they stand.
        step: The first step under the new ones.
        not_in_force: The norms that are dormant or repealed.
        owing: The norms, and earlier versions of norms, under which a duty may be open.
    """

    def __init__(
        self, compiled: CompiledRules, step: int, not_in_force: Set[str], owing: Set[str]
    ) -> None:
        self._compiled = compiled
        self._clauses = clauses_of(compiled.sources)
        self._step = step
        self._off = not_in_force
        self._owing = set(owing)
        self._changes: list[Term] = []
        self._made: list[Change] = []

    def revision(
        self, kind: str, name: str, clauses: Sequence[Clause], spent: Set[str] | None
    ) -> Revision:
        """Make the change and load the result. Nothing is in force until a timeline takes it.

        Args:
            spent: Repealed norms that may be let go, as earlier versions are that nothing needs.
                With None, all stay.

        Raises:
            NormasError: The change or its rules are refused.
        """
        if kind == "repeal":
            self._repeal(name)
        elif kind == "amend":
            self._amend(name, clauses)
        else:
            self._enact(clauses)
        if spent is not None:
            unneeded = _earlier_versions(self._compiled) | (spent & self._off)
            unneeded -= self._owing | {change.norm for change in self._made}
            self._clauses = _without_unneeded(self._clauses, unneeded)
        sources = sources_of(self._clauses, self._compiled.sources[-1].name)
        amended = [change.norm for change in self._made if change.kind == "amend"]
        parts = {
            "enact": [_joined(clauses)],
            "amend": [*amended, _joined(clauses)],
            "repeal": [name],
        }
        request = Term.of(kind, *parts[kind])
        norms = Norms(CompiledRules(sources))
        return Revision(self._step, norms, tuple(self._changes), request, tuple(self._made))

    def _enact(self, clauses: Sequence[Clause]) -> None:
        """Add clauses. A norm takes the place of one with its id that is not in force."""
        if not clauses:
            raise NormasError("there is nothing to enact: the text has no clause")
        for clause in clauses:
            if (name := clause.norm) is None:
                continue
            if name in self._compiled.norms:
                if name not in self._off:
                    raise NormasError(f"{name} is in force already; amend it, or use another id")
                self._end(name)
                self._take_out(name, in_force=False)
            self._made.append(Change(self._step, "enact", name, after=clause.text))
        present = {repr(clause.term) for clause in self._clauses}
        self._keep_terms({each.helper for each in clauses if repr(each.term) not in present})
        self._add(clauses)

    def _amend(self, name: str, clauses: Sequence[Clause]) -> None:
        """Replace a norm, and any other norm in force or helper that the clauses define."""
        helpers = {clause.helper for clause in clauses} - {None}
        replaced = [clause for clause in self._clauses if clause.helper in helpers]
        is_helper = any(c.helper and c.helper[0] == name for c in self._clauses)
        if is_helper and name not in self._compiled.norms:
            old = [clause for clause in replaced if clause.helper and clause.helper[0] == name]
            new = [clause for clause in clauses if clause.helper and clause.helper[0] == name]
        else:
            old = [self._in_force(name)]
            new = [clause for clause in clauses if clause.norm == name]
        if not new or not old:
            raise NormasError(f"an amendment of {name} must have a new {name} in it")
        if new[0].norm:
            self._take_out(name, in_force=True)
            if Norm.of(new[0]).option("dormant"):
                self._changes.append(Term.of("switched", name))
        self._keep_terms({clause.helper for clause in replaced})
        self._clauses = [clause for clause in self._clauses if clause not in replaced]
        self._made.append(Change(self._step, "amend", name, None, _joined(old), _joined(new)))
        others = [clause for clause in clauses if clause.norm not in (None, name)]
        for clause in list(others):
            if clause.norm in self._compiled.norms and clause.norm not in self._off:
                before = self._in_force(clause.norm).text
                self._take_out(clause.norm, in_force=True)
                self._made.append(
                    Change(self._step, "amend", clause.norm, None, before, clause.text)
                )
                others.remove(clause)
        if others:
            self._enact(others)
        self._add([clause for clause in clauses if clause not in others])

    def _repeal(self, name: str) -> None:
        """Make a norm dormant, so that its duties lapse and other rules may still name it."""
        self._made.append(Change(self._step, "repeal", name, before=self._in_force(name).text))
        self._end(name)

    def _end(self, name: str) -> None:
        for place, clause in enumerate(self._clauses):
            info = self._compiled.norms.get(clause.norm or "")
            if info and info.current_id == name:
                self._clauses[place] = with_force(clause, False)
                self._changes += [Term.of("switched", info.id), Term.of("ended", info.id)]

    def _in_force(self, name: str) -> Clause:
        clause = next((each for each in self._clauses if each.norm == name), None)
        if clause is None:
            known = self._compiled.norms.keys() - self._off
            raise NormasError(f"unknown norm id {name}{suggestion(str(name), known)}")
        if name in self._off:
            raise NormasError(f"{name} is not in force; enact it first")
        return clause

    def _take_out(self, name: str, in_force: bool) -> None:
        """If a duty may be open under the norm, it stays as an earlier version."""
        place = next(at for at, clause in enumerate(self._clauses) if clause.norm == name)
        if name in self._owing:
            self._clauses[place] = self._earlier_version(self._clauses[place], in_force)
        else:
            del self._clauses[place]

    def _earlier_version(self, clause: Clause, in_force: bool) -> Clause:
        norm = Norm.of(clause)
        version = _unused(norm.id, self._compiled.norms.keys())
        earlier = replace(norm, id=version).adding(("superseded_by", norm.id))
        self._changes.append(Term.of("superseded", norm.id, version))
        self._owing = self._owing - {norm.id} | {version}
        return with_force(clause.rewritten(earlier.term), in_force)

    def _keep_terms(self, changed: Set[Signature | None]) -> None:
        """Give open duties copies of the helpers that are about to change."""
        owing = [clause for clause in self._clauses if clause.norm in self._owing]
        bound = [c for c in owing if changed & helpers_of([c.term], self._clauses)]
        taken = {clause.helper[0] for clause in self._clauses if clause.helper}
        called = helpers_of([clause.term for clause in bound], self._clauses)
        names = {}
        for key in sorted(called):
            names[key] = _unused(key[0], taken)
            taken.add(names[key])
        copies = [clause for clause in self._clauses if clause.helper in names]
        for clause in bound:
            if Norm.of(clause).option("superseded_by"):
                self._clauses.remove(clause)
                copies.append(clause)
            else:
                copies.append(self._earlier_version(clause, clause.norm not in self._off))
        self._clauses += [each.rewritten(with_helpers_renamed(each, names)) for each in copies]

    def _add(self, clauses: Iterable[Clause]) -> None:
        """A declaration, effect or helper that is there already would only pile up."""
        present = {repr(clause.term) for clause in self._clauses}
        self._clauses += [each for each in clauses if each.norm or repr(each.term) not in present]


def _unused(name: str, taken: Set[str]) -> str:
    """Prolog keeps a little for each name that it has met, so these are used again."""
    names = (f"{name.partition(_EARLIER)[0]}{_EARLIER}{number})" for number in count(1))
    return next(each for each in names if each not in taken)


def with_force(clause: Clause, in_force: bool) -> Clause:
    """A norm's clause, with or without the option `dormant`."""
    norm = Norm.of(clause)
    if in_force != bool(norm.option("dormant")):
        return clause
    return clause.rewritten(
        (norm.without("dormant") if in_force else norm.adding(("dormant",))).term
    )


def _earlier_versions(compiled: CompiledRules) -> set[str]:
    return {norm.id for norm in compiled.norms.values() if norm.id != norm.current_id}


def _without_unneeded(clauses: Sequence[Clause], norms: Set[str]) -> list[Clause]:
    """Leave out those of some norms that no other rule names, with all that only they need."""
    gone = set(norms)
    while True:
        kept = [
            clause
            for clause in clauses
            if clause.norm not in gone
            and not (clause.term.name == "overrides" and clause.atoms & gone)
        ]
        needed = {name for clause in kept for name in clause.atoms & gone}
        if not needed:
            break
        gone -= needed
    copies = {c.helper for c in kept if c.helper and _EARLIER in c.helper[0]}
    if copies:
        copies -= helpers_of([clause.term for clause in kept if clause.norm], kept)
    return [clause for clause in kept if clause.helper not in copies]


def standing_clauses(compiled: CompiledRules, not_in_force: Set[str]) -> list[Clause]:
    """The rules as they stand. A norm that is not in force is dormant if any rule may need it."""
    dropped = _earlier_versions(compiled)
    if not any(rule.head == ("enact", None) for rule in compiled.rules):
        dropped |= not_in_force
    kept = _without_unneeded(clauses_of(compiled.sources), dropped)
    return [with_force(each, each.norm not in not_in_force) if each.norm else each for each in kept]


def _joined(clauses: Iterable[Clause]) -> str:
    return "\n".join(clause.text for clause in clauses)
