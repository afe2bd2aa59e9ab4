"""Enact, amend and repeal norms in a rule set's clauses."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count

from normas.errors import NormasError, suggestion
from normas.norms.clauses import Clause, clauses_of, sources_of
from normas.norms.compiled import CompiledRules
from normas.norms.norm import Norm
from normas.norms.rule_set import Norms
from normas.prolog.terms import Term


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
    """The rules from a step on, with the `changes` of `timeline/revision.pl` for the state."""

    step: int
    norms: Norms
    changes: tuple[Term, ...]


class Redraft:
    """A working copy of some rules. Nothing is in force until a timeline takes its `revision`.

    Args:
        compiled: The rules as they stand.
        step: The first step under the new ones.
        not_in_force: The norms that are dormant or repealed.
        owing: The norms, and earlier versions of norms, under which a duty may be open.

    Attributes:
        made: What has been changed.
    """

    def __init__(
        self, compiled: CompiledRules, step: int, not_in_force: Set[str], owing: Set[str]
    ) -> None:
        self._compiled, self._clauses = compiled, clauses_of(compiled.sources)
        self.step, self._off, self._owing = step, not_in_force, owing
        self._changes: list[Term] = []
        self.made: list[Change] = []

    def revision(self) -> Revision:
        """Load the result.

        Raises:
            RuleFileError: It is refused.
        """
        sources = sources_of(self._clauses, self._compiled.sources[-1].name)
        return Revision(self.step, Norms(CompiledRules(sources)), tuple(self._changes))

    def enact(self, clauses: Sequence[Clause]) -> None:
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
                self._supersede(name, in_force=False)
            self.made.append(Change(self.step, "enact", name, after=clause.text))
        self._add(clauses)

    def amend(self, name: str, clauses: Sequence[Clause]) -> None:
        """Replace a norm, and the definition of each helper that the clauses define."""
        helpers = {clause.helper for clause in clauses} - {None}
        replaced = [clause for clause in self._clauses if clause.helper in helpers]
        is_helper = any(c.helper and c.helper[0] == name for c in self._clauses)
        if is_helper and name not in self._compiled.norms:
            old = [clause for clause in replaced if clause.helper and clause.helper[0] == name]
            new = [clause for clause in clauses if clause.helper and clause.helper[0] == name]
        else:
            old, new = [self._in_force(name)], [clause for clause in clauses if clause.norm == name]
        if not new or not old:
            raise NormasError(f"an amendment of {name} must have a new {name} in it")
        if new[0].norm:
            self._supersede(name, in_force=True)
        self._clauses = [clause for clause in self._clauses if clause not in replaced]
        self.made.append(Change(self.step, "amend", name, None, _joined(old), _joined(new)))
        if others := [clause for clause in clauses if clause.norm not in (None, name)]:
            self.enact(others)
        self._add([clause for clause in clauses if clause not in others])

    def repeal(self, name: str) -> None:
        """Make a norm dormant, so that its duties lapse and other rules may still name it."""
        self.made.append(Change(self.step, "repeal", name, before=self._in_force(name).text))
        self._end(name)

    def _end(self, name: str) -> None:
        for place, clause in enumerate(self._clauses):
            if clause.norm and self._compiled.norms[clause.norm].current_id == name:
                self._clauses[place] = with_force(clause, False)
                self._changes += [Term.of("switched", clause.norm), Term.of("ended", clause.norm)]

    def drop_spent(self, repealed: Set[str]) -> None:
        """Let go of earlier versions, and of these repealed norms, once nothing needs them."""
        versions = {n.id for n in self._compiled.norms.values() if n.id != n.current_id}
        self._clauses = without_unneeded(
            self._clauses, (versions | (repealed & self._off)) - self._owing
        )

    def _in_force(self, name: str) -> Clause:
        clause = next((each for each in self._clauses if each.norm == name), None)
        if clause is None:
            known = self._compiled.norms.keys() - self._off
            raise NormasError(f"unknown norm id {name}{suggestion(str(name), known)}")
        if name in self._off:
            raise NormasError(f"{name} is not in force; enact it first")
        return clause

    def _supersede(self, name: str, in_force: bool) -> None:
        """Take a norm out. If a duty may be open under it, it stays as an earlier version."""
        place = next(at for at, clause in enumerate(self._clauses) if clause.norm == name)
        self._changes.append(Term.of("switched", name))
        if name not in self._owing:
            del self._clauses[place]
            return
        # Prolog keeps a little for each id that it has met, so these are used again.
        ids = (f"{name} (earlier {number})" for number in count(1))
        clause, version = (
            self._clauses[place],
            next(i for i in ids if i not in self._compiled.norms),
        )
        earlier = replace(Norm.of(clause), id=version).adding(("superseded_by", name))
        self._clauses[place] = with_force(clause.rewritten(earlier.term), in_force)
        self._changes.append(Term.of("superseded", name, version))

    def _add(self, clauses: Iterable[Clause]) -> None:
        """A declaration, effect or helper that is there already would only pile up."""
        present = {repr(clause.term) for clause in self._clauses}
        self._clauses += [each for each in clauses if each.norm or repr(each.term) not in present]


def with_force(clause: Clause, in_force: bool) -> Clause:
    """A norm's clause, with or without the option `dormant`."""
    norm = Norm.of(clause)
    if in_force != bool(norm.option("dormant")):
        return clause
    return clause.rewritten(
        (norm.without("dormant") if in_force else norm.adding(("dormant",))).term
    )


def without_unneeded(clauses: Sequence[Clause], norms: Set[str]) -> list[Clause]:
    """Leave out those of some norms that no other rule names, with their priorities."""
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
            return kept
        gone -= needed


def rule_file(compiled: CompiledRules, not_in_force: Set[str]) -> str:
    """The rules as one file. A norm that is not in force is dormant if any rule may need it."""
    versions = {n.id for n in compiled.norms.values() if n.id != n.current_id}
    enacts_any = any(rule.head == ("enact", None) for rule in compiled.rules)
    dropped = versions if enacts_any else versions | not_in_force
    return "".join(
        f"{(with_force(each, each.norm not in not_in_force) if each.norm else each).text}\n"
        for each in without_unneeded(clauses_of(compiled.sources), dropped)
    )


def _joined(clauses: Iterable[Clause]) -> str:
    return "\n".join(clause.text for clause in clauses)
