"""The part of an institution that changes its norms."""

from dataclasses import replace
from typing import Any

from normas.drafting.draft import Draft
from normas.errors import NormasError, warn
from normas.norms.checking import twin_warnings
from normas.norms.clauses import Clause, clauses_of
from normas.norms.norm import Norm
from normas.norms.revision import Change, Redraft, Revision, source_name, standing_clauses
from normas.norms.rule_set import Norms
from normas.norms.sources import text_sources
from normas.norms.writing import lacking, norms_in, rule_file
from normas.society.agents import own_norms
from normas.society.beliefs import Beliefs
from normas.society.names import Names
from normas.timelines.history import History

_SWITCHES = frozenset({("enact", 1), ("repeal", 1)})


class Legislature:
    """Drafts changes, and brings each into force from the next step to begin.

    A step begins with its first act, so a change is never applied to conduct that has been noted.
    """

    def __init__(self, history: History, names: Names, beliefs: Beliefs) -> None:
        self._history = history
        self._names = names
        self._beliefs = beliefs
        # Those that a program has both added and repealed. The rules let go of them.
        self._repealed: dict[str, Norm] = {}

    @property
    def latest(self) -> Norms:
        """The rules with every change that has been made, in force or pending."""
        history = self._history
        return history.pending[-1].norms if history.pending else history.norms

    def _not_in_force(self) -> set[str]:
        return self._history.timeline.not_in_force(self._history.now.step)

    def in_force(self) -> dict[str, Norm]:
        """The norms that hold in this step."""
        norms, off = self._history.norms, self._not_in_force()
        listed = norms_in(norms.compiled.sources)
        return {name: _awake(listed[name]) for name in norms.ids if name not in off}

    def rule_file(self) -> str:
        """Those norms with all that they need."""
        return rule_file(standing_clauses(self._history.norms.compiled, self._not_in_force()))

    def as_change(self, kind: str, rules: Norm | str | Draft) -> tuple[str, Norm | str]:
        """A draft is an amendment if it restates a norm in force, and otherwise an enactment."""
        if not isinstance(rules, Draft):
            return kind, rules
        if kind == "repeal":
            raise NormasError("a repeal takes the id of a norm, and not a draft")
        restated = set(rules.amends).intersection(self.latest.ids) - self._off_after_pending()
        return "amend" if restated else "enact", rules.proposal

    def amended_by(self, text: str) -> str:
        """The first norm or helper that some rules replace."""
        clauses = self.clauses(text, "<the motion>")
        helpers = {clause.helper for clause in clauses_of(self.latest.compiled.sources)} - {None}
        norms = [clause.norm for clause in clauses if clause.norm]
        off = self._off_after_pending()
        names = [name for name in norms if name in self.latest.ids and name not in off]
        names += [c.helper[0] for c in clauses if c.helper and c.helper in helpers]
        if not names and not norms:
            raise NormasError("an amendment must have a new form of a norm or a helper in it")
        return [*names, *norms][0]

    def change(self, kind: str, name: str, rules: Norm | str | Draft, by: Any) -> None:
        """Draft a change and make it."""
        kind, written = self.as_change(kind, rules)
        if isinstance(rules, Draft) and kind == "amend":
            name = self.amended_by(rules.proposal)
        self.commit(self.draft(kind, name, written), by)

    def draft(self, kind: str, name: str, rules: Norm | str | None) -> Revision:
        """The rules with one change, on top of any that wait for the next step."""
        history, now = self._history, self._history.now
        step = now.step + bool(now.conduct)
        if kind == "enact" and isinstance(rules, str):
            rules = self._called(rules) or rules
        clauses = [] if kind == "repeal" else self.clauses(rules, source_name(kind, step))
        redraft = Redraft(self.latest.compiled, step, self._off_after_pending(), self._owing())
        spent = None if history.pending else self._repealed.keys()
        return redraft.revision(kind, name, clauses, spent)

    def _called(self, name: str) -> Norm | None:
        """The norm of that id, to be brought back."""
        compiled = self.latest.compiled
        norm = norms_in(compiled.sources).get(name) or self._repealed.get(name)
        if norm is None and name.isidentifier():
            compiled.vocabulary.check_norm(name)
        return norm and _awake(norm)

    def clauses(self, rules: object, file: str) -> list[Clause]:
        """Those of a text, or of a norm with what the rules lack of its support."""
        if isinstance(rules, Norm):
            compiled = self.latest.compiled
            needed = lacking(rules, clauses_of(compiled.sources), compiled.norms, file)
            return [Clause(file, 1, rules.text, rules.term), *needed]
        if not isinstance(rules, str):
            raise NormasError(f"rules are a Norm or text, not {rules!r:.60}")
        first = self._history.first.compiled.sources
        return clauses_of(text_sources(rules, file, first)[len(first) :])

    def _off_after_pending(self) -> set[str]:
        switched, listed = self._pending("switched"), norms_in(self.latest.compiled.sources)
        dormant = {name for name in switched & listed.keys() if listed[name].option("dormant")}
        return self._not_in_force() - switched | dormant

    def _pending(self, change: str, place: int = 1) -> set[str]:
        revisions = self._history.pending
        return {term[place] for each in revisions for term in each.changes if term.name == change}

    def _owing(self) -> set[str]:
        """In a step that has begun, any obligation may still open a duty."""
        history = self._history
        owing = history.timeline.owing() | self._beliefs.owing()
        if history.now.conduct:
            owing |= history.norms.compiled.with_duties
        return owing - self._pending("superseded") | self._pending("superseded", 2)

    def commit(self, revision: Revision, by: Any) -> None:
        """Make a change that has just been drafted."""
        history = self._history
        for problem in twin_warnings(revision.norms.compiled, {c.norm for c in revision.made}):
            warn(problem.message)
        made = [replace(change, by=self._names.of(by)) for change in revision.made]
        for change in made:
            if change.kind == "repeal" and change.norm not in history.first.compiled.norms:
                self._repealed[change.norm] = norms_in(self.latest.compiled.sources)[change.norm]
        if revision.step == history.now.step:
            self._adopt(revision)
        else:
            history.pending.append(revision)
            revision.norms.compiled.unload()
        history.changes += made

    def _adopt(self, revision: Revision) -> None:
        history = self._history
        agents = () if history.is_kept else self._names.model.agents
        if any(own_norms(agent) == history.norms for agent in agents):
            self._beliefs.public.keep_unchanged(history.norms)
        history.adopt(revision)
        self._names.use(history.norms.vocabulary)
        self._beliefs.senses.use(history.norms)

    def before_switches(self) -> set[str] | None:
        """The norms not in force, if this step's events may enact or repeal any."""
        history = self._history
        told = any(event[0] in ("enact", "repeal") for event in history.now.changes)
        may_switch = told or history.norms.compiled.mentioned & _SWITCHES
        return self._not_in_force() if may_switch else None

    def begin_step(self, off_before: set[str] | None) -> None:
        """Note what the last step's events have switched, and adopt what waited for this one."""
        history, step = self._history, self._history.now.step
        if off_before is not None:
            off = self._not_in_force()
            switched = (off ^ off_before) - self._pending("switched")
            for name in filter(switched.__contains__, history.norms.ids):
                text = norms_in(history.norms.compiled.sources)[name].text
                if name in off:
                    history.changes.append(Change(step, "repeal", name, before=text))
                else:
                    history.changes.append(Change(step, "enact", name, after=text))
        while history.pending:
            self._adopt(history.pending.pop(0))


def _awake(norm: Norm) -> Norm:
    return norm.without("dormant") if norm.option("dormant") else norm
