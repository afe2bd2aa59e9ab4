"""The part of an institution that changes its norms."""

import os
from dataclasses import replace
from pathlib import Path

from normas.errors import NormasError
from normas.norms.clauses import Clause, clauses_of
from normas.norms.compiled import CompiledRules
from normas.norms.norm import Norm
from normas.norms.revision import Change, Redraft, Revision, rule_file, with_force
from normas.norms.sources import text_sources
from normas.society.acting import Acting
from normas.society.lawbook import Lawbook
from normas.society.witnesses import Agent
from normas.storage.files import write_new

_SWITCHES = frozenset({("enact", 1), ("repeal", 1)})


class Governing(Acting):
    """The methods of `Institution` that enact, amend and repeal.

    A change holds from the next step to begin. A step begins with its first act, so a change is
    never applied to conduct that has been noted already.
    """

    keep_incidents: bool
    _lawbook: Lawbook

    @property
    def in_force(self) -> dict[str, Norm]:
        """The norms that hold in this step, by their ids."""
        compiled, off = self._timeline.compiled, self._timeline.not_in_force(self._now.step)
        return {
            name: Norm.of(with_force(clause, True))
            for clause in clauses_of(compiled.sources)
            if (name := clause.norm) and name not in off and compiled.norms[name].current_id == name
        }

    @property
    def history(self) -> list[Change]:
        """What has changed, from which step, and at whose proposal, by a program or an event."""
        return list(self._lawbook.changes)

    def enact(self, rules: Norm | str, *, by: Agent = None) -> None:
        """Bring in a norm.

        Args:
            rules: A `Norm`; or text as in a rule file, which may declare new actions and facts;
                or the id of a norm that is dormant or repealed.
            by: Whoever proposed it, for `history`.

        Raises:
            NormasError: The rules are refused, or the norm is in force. Nothing has changed.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "commons")
            >>> law.enact("norm(small_nets, forbidden(harvest(_, T)), [if(T > 6)]).")
            >>> list(law.in_force)
            ['keep_to_quota', 'small_nets']
        """
        self._commit(self._drafted("enact", None, rules), by)

    def amend(self, norm: str, rules: Norm | str, *, by: Agent = None) -> None:
        """Replace a norm. A duty that is open keeps the terms that it opened with.

        Args:
            norm: The id of a norm in force, or the name of a helper such as `quota` in `quota(10).`
            rules: A `Norm` with that id, or text as in a rule file. A helper that the text
                defines loses its earlier clauses.
            by: Whoever proposed it, for `history`.

        Raises:
            NormasError: The rules are refused, or the norm is not in force. Nothing has changed.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "loans")
            >>> shorter = law.in_force["return_in_time"].with_numbers({"within": 7})
            >>> law.amend("return_in_time", shorter)
            >>> [(change.step, change.kind) for change in law.history]
            [(1, 'amend')]
        """
        self._commit(self._drafted("amend", norm, rules), by)

    def repeal(self, norm: str, *, by: Agent = None) -> None:
        """End a norm. Its open duties lapse.

        Args:
            norm: The id of a norm in force.
            by: Whoever proposed it, for `history`.

        Raises:
            NormasError: No such norm is in force.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "loans")
            >>> law.repeal("return_in_time")
            >>> law.in_force
            {}
        """
        self._commit(self._drafted("repeal", norm, None), by)

    def rule_file(self) -> str:
        """Write out the norms in force, with all that they need.

        Returns:
            The text of one rule file. It has no comments or examples, since those were written for
            the first rules.

        Examples:
            >>> import mesa, normas
            >>> law = normas.Institution(mesa.Model(rng=1), "loans")
            >>> normas.Norms.from_text(law.rule_file()).ids
            ('return_in_time',)
        """
        return rule_file(self._timeline.compiled, self._timeline.not_in_force(self._now.step))

    def save_norms(self, path: str | os.PathLike[str]) -> None:
        """Write `rule_file` to a new file.

        Args:
            path: The file.

        Raises:
            NormasError: The file exists, or cannot be written.

        Examples:
            >>> import mesa, normas
            >>> normas.Institution(mesa.Model(rng=1), "neighbourhood").save_norms("as_it_stands.pl")
            >>> len(normas.load("as_it_stands.pl").ids)
            7
        """
        write_new(Path(path), self.rule_file())

    def _drafted(self, kind: str, norm: str | None, rules: Norm | str | None) -> Redraft:
        """The rules with one change, on top of any that wait for the next step."""
        pending = self._lawbook.pending
        compiled = pending[-1].norms.compiled if pending else self._timeline.compiled
        step = self._now.step + bool(self._now.conduct)
        draft = Redraft(compiled, step, self._off_after_pending(compiled), self._owing())
        if kind == "repeal":
            draft.repeal(str(norm))
        elif kind == "amend":
            draft.amend(str(norm), self._clauses(rules, f"<amendment for step {step}>"))
        else:
            known = self._text_of(rules, compiled) if isinstance(rules, str) else None
            draft.enact(self._clauses(known or rules, f"<enactment for step {step}>"))
        if not pending:
            draft.drop_spent(self._lawbook.repealed.keys() - {each.norm for each in draft.made})
        return draft

    def _text_of(self, name: str, compiled: CompiledRules) -> str | None:
        """The clause that would bring back a norm."""
        clause = next((each for each in clauses_of(compiled.sources) if each.norm == name), None)
        if clause is None and name.isidentifier() and name not in self._lawbook.repealed:
            compiled.vocabulary.check_norm(name)
        return with_force(clause, True).text if clause else self._lawbook.repealed.get(name)

    def _clauses(self, rules: object, name: str) -> list[Clause]:
        if isinstance(rules, Norm):
            return [Clause(name, 1, rules.text, rules.term)]
        if not isinstance(rules, str):
            raise NormasError(f"rules are a Norm or text, not {rules!r:.60}")
        first = self._lawbook.first.compiled.sources
        return clauses_of(text_sources(rules, name, first)[len(first) :])

    def _off_after_pending(self, compiled: CompiledRules) -> set[str]:
        off, switched = self._timeline.not_in_force(self._now.step), self._pending("switched")
        clauses = (each for each in clauses_of(compiled.sources) if each.norm in switched)
        return off - switched | {
            norm.id for norm in map(Norm.of, clauses) if norm.option("dormant")
        }

    def _pending(self, change: str) -> set[str]:
        revisions = self._lawbook.pending
        return {term[1] for each in revisions for term in each.changes if term.name == change}

    def _owing(self) -> set[str]:
        """In a step that has begun, any obligation may still open a duty."""
        owing = self._timeline.owing() | self._beliefs.owing()
        if self._now.conduct:
            owing |= self._timeline.compiled.with_duties
        return owing - self._pending("superseded")

    def _commit(self, draft: Redraft, by: Agent) -> None:
        revision, lawbook = draft.revision(), self._lawbook
        made = [replace(change, by=self._names.of(by)) for change in draft.made]
        if revision.step == self._now.step:
            self._adopt(revision)
        else:
            lawbook.pending.append(revision)
            revision.norms.compiled.unload()
        lawbook.changes += made
        for change in made:
            if change.kind == "repeal" and change.norm not in lawbook.first.compiled.norms:
                lawbook.repealed[change.norm] = str(change.before)

    def _adopt(self, revision: Revision) -> None:
        agents = () if self.keep_incidents else self.model.agents
        if any(getattr(agent, "norms", None) == self.norms for agent in agents):
            self._beliefs.public.keep_unchanged(self.norms)
        self._timeline.revise(revision)
        self._foresights.pop(self.norms.hash, None)
        self._foresights.pop(revision.norms.hash, None)
        self._lawbook.add(revision)
        self.norms = revision.norms
        self._names.use(self.norms.vocabulary)
        self._beliefs.use(self.norms)

    def _before_switches(self) -> set[str] | None:
        """The norms not in force, if this step's events may enact or repeal any."""
        told = any(event[0] in ("enact", "repeal") for event in self._now.changes)
        if told or self.norms.compiled.mentioned & _SWITCHES:
            return self._timeline.not_in_force(self._now.step)
        return None

    def _let_changes_hold(self, off_before: set[str] | None) -> None:
        """Begin a step: note what events have switched, and adopt what waited for it."""
        step, lawbook = self._now.step, self._lawbook
        off = set() if off_before is None else self._timeline.not_in_force(step)
        switched = (off ^ (off_before or set())) - self._pending("switched")
        for clause in clauses_of(self._timeline.compiled.sources) if switched else ():
            if clause.norm in switched and clause.norm in self.norms.ids:
                if clause.norm in off:
                    lawbook.changes.append(Change(step, "repeal", clause.norm, before=clause.text))
                else:
                    lawbook.changes.append(Change(step, "enact", clause.norm, after=clause.text))
        while lawbook.pending:
            self._adopt(lawbook.pending.pop(0))
