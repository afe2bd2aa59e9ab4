"""One agent's timeline as a chain of episodes, each of which Prolog judges only once.

Between episodes, all that is kept is the agent's record: the items of a monitor's snapshot that
outlast the scene. People are called by their roles, and steps are counted from the present. So
many agents and days share a few records, and what follows from each can be remembered.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

from normas.errors import RuleError
from normas.norms.foresight import consequences
from normas.norms.monitor import Monitor
from normas.norms.outcome import Outcome
from normas.norms.outline import has_memory, lasting_facts, signature
from normas.norms.rule_set import Norms
from normas.prolog.syntax import parse_term
from normas.prolog.terms import Term, term_text

Record: TypeAlias = frozenset[str]

CLEAN: Record = frozenset()
ACTOR, WITNESS = "the actor", "the witness"
_BYSTANDER = re.compile(r"'(?:person \d+|the witness)'")
_THE_ACTOR = term_text(ACTOR)
_PRESENT = 1_000_000
_PLAIN_EFFECT = re.compile(r"effect\((?:stop\((.*)\)|start\((.*),inf\))\)", re.DOTALL)
_QUOTED, _VARIABLE = re.compile(r"'(?:[^'\\]|\\.)*'"), re.compile(r"[(,][A-Z_]")
_TIMES = re.compile(r"(?:(?<=^duty\()(.*),(-?\d+)|(?<=^holds\()(.*)()),(\d+|inf)\)$", re.DOTALL)


class Script(NamedTuple):
    """An episode's actions, facts and changes, and who is in it. The actor comes first."""

    agents: tuple[Any, ...] = ()
    terms: frozenset[Term] = frozenset()


class Episode(NamedTuple):
    """The actor's outcomes, and its record afterwards."""

    outcomes: tuple[Outcome, ...]
    record: Record


@cache
def roles(count: int) -> tuple[str, ...]:
    """The names that the people in a script go by."""
    return (ACTOR, *(f"person {number}" for number in range(2, count + 1)))[:count]


class Stage:
    """Plays episodes under one rule set, and remembers how each came out."""

    def __init__(self, norms: Norms) -> None:
        self.norms, rules = norms, norms.compiled.rules
        self.has_memory = has_memory(rules)
        self._mentioned, self._lasting = norms.compiled.mentioned, lasting_facts(rules)
        self._reads_clock = norms.compiled.reads_clock
        # A meta-norm hears of a violation too, but binds others than the violator.
        triggers = [
            rule.trigger for rule in rules if rule.trigger and rule.trigger not in rule.foreign
        ]
        heard = [*triggers, *(term for rule in rules for term in rule.reads)]
        self._hears_own_echoes = any(term.name in ("violated", "fulfilled") for term in heard)
        self._rewards_compliance = any(rule.rewards and not rule.lasts for rule in rules)
        self._played: dict[tuple[Record, Script, int], Episode] = {}
        self._records: dict[Record, Record] = {CLEAN: CLEAN}
        self._extended: dict[tuple[Record, Script, int], Record] = {}
        self._situations: dict[Script, tuple[Outcome, ...]] = {}
        self._foreseen: dict[tuple[Any, ...], tuple[Outcome, ...]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return stage_of, (self.norms,)

    def situation(self, script: Script) -> tuple[Outcome, ...]:
        """The actor's outcomes where there is no record, and nothing to keep one for."""
        if script not in self._situations:
            verdicts = self.norms.judge(script.terms, agents=script.agents).verdicts
            self._situations[script] = tuple(v for v in verdicts if v.agent == script.agents[0])
        return self._situations[script]

    def play(self, record: Record, script: Script, step: int) -> Episode:
        """Run one step. A fact in the script holds for that step, unless the rules can start it."""
        key = (record, script, step if self._reads_clock else _PRESENT)
        episode = self._played.get(key)
        if episode is None:
            episode = self._played[key] = self._play(*key)
        return episode

    def _play(self, record: Record, script: Script, now: int) -> Episode:
        with self._monitor(record, script.agents, now) as monitor:
            outcomes = [o for o in monitor.step(self._inputs(script)) if o.agent == ACTOR]
            items = monitor._call("snapshot")
        if script.agents and self._rewards_compliance:
            outcomes += self._compliance(script, items)
        passing = {t for t in script.terms if signature(t) not in self._lasting}
        passing -= {_argument(item) for item in record if item.startswith("holds(")}
        after = frozenset(
            self._shifted(item, now) for item in items if self._outlasts(item, passing)
        )
        after = _with_effects(self._without_ended(after, now) if script.agents else after)
        if script.agents and not self._hears_own_echoes:
            silent = frozenset(item for item in after if not item.startswith("echo("))
            after = after if self._differ(after, silent, now + 1) else silent
        return Episode(tuple(outcomes), self._interned(after))

    def _compliance(self, script: Script, items: Sequence[str]) -> list[Outcome]:
        """Only a situation says who has complied, so the step is judged as one too."""
        holding = [_argument(item) for item in items if item.startswith("holds(")]
        repealed = [_argument(item).name for item in items if item.startswith("not_in_force(")]
        terms = frozenset(filter(self.norms.vocabulary.find, [*script.terms, *holding]))
        try:
            verdicts = self.situation(Script(script.agents, terms))
        except RuleError:  # rules that a timeline can run may never settle as one situation
            return []
        return [v for v in verdicts if v.kind == "complied" and v.norm not in repealed]

    def _outlasts(self, item: str, passing: set[Term]) -> bool:
        if item.startswith("agent(") or (_THE_ACTOR not in item and _BYSTANDER.search(item)):
            return False
        if item.startswith("echo("):
            return signature(_argument(item)) in self._mentioned
        return not item.startswith("holds(") or _argument(item) not in passing

    def _without_ended(self, record: Record, now: int) -> Record:
        """A breach or a condition that rested on the scene ends with it, so it can begin anew."""
        ongoing = {item for item in record if item.startswith(("breach(", "counted("))}
        if not ongoing:
            return record
        idle = self.play(record, Script(), now + 1).record
        return record - (ongoing - idle)

    def with_events(self, record: Record, script: Script, step: int) -> Record:
        """The record of an agent in whose next step the script's actions will take place.

        If they would make no difference to an idle step, they are left out.
        """
        key = (record, script, step if self._reads_clock else _PRESENT)
        if key not in self._extended:
            actions = filter(self.norms.vocabulary.is_action, script.terms)
            extended = record | {f"echo({term})" for term in actions}
            matters = self._differ(extended, record, step)
            self._extended[key] = self._interned(extended) if matters else record
        return self._extended[key]

    def _differ(self, first: Record, second: Record, step: int) -> bool:
        """Whether an idle step tells two records apart."""
        return first != second and self.play(first, Script(), step) != self.play(
            second, Script(), step
        )

    def _interned(self, record: Record) -> Record:
        return self._records.setdefault(record, record)

    def foresee(
        self, record: Record, script: Script, witnesses: Record, conduct: Script, step: int
    ) -> tuple[Outcome, ...]:
        """What a witness of an episode violates by its own conduct, given its own record."""
        facts = frozenset(
            item.replace(_THE_ACTOR, term_text(WITNESS))
            for item in witnesses
            if item.startswith("holds(")
        )
        now = step if self._reads_clock else _PRESENT
        if (key := (record, script, facts, conduct, now)) not in self._foreseen:
            agents = (*script.agents, WITNESS)
            if self.has_memory or record or facts:
                known = {_argument(item) for item in record if item.startswith("holds(")}
                both = record | {item for item in facts if _argument(item) not in known}
                found = consequences(
                    lambda: self._monitor(both, agents, now),
                    now,
                    self._inputs(script),
                    self._inputs(conduct),
                    WITNESS,
                )
            else:
                anyway = self.norms.judge(script.terms, agents=agents).violations
                judged = self.norms.judge(script.terms | conduct.terms, agents=agents)
                found = [v for v in judged.violations if v.agent == WITNESS and v not in anyway]
            self._foreseen[key] = tuple(found)
        return self._foreseen[key]

    def monitor(self, record: Record, name: Any, step: int) -> Monitor:
        """A monitor that has this record under an agent's name, and stands before a step."""
        named = [item.replace(_THE_ACTOR, term_text(name)) for item in record]
        offset = self.offset(step)
        return self._monitor(frozenset(_moved(item, offset) for item in named), (), step)

    def _monitor(self, record: Record, agents: Sequence[Any], now: int) -> Monitor:
        items = [*sorted(record), *(f"agent({term_text(agent)})" for agent in agents)]
        return restored(self.norms, now - 1, items)

    def _inputs(self, script: Script) -> list[Term]:
        find = self.norms.vocabulary.find
        terms = sorted(script.terms, key=str)
        return [Term(("start", t)) if (d := find(t)) and d.kind == "fact" else t for t in terms]

    def _shifted(self, item: str, now: int) -> str:
        return item if self._reads_clock else _moved(item, -1, endless=now - 1)

    def offset(self, step: int) -> int:
        """What must be added to the steps in the outcomes of an episode of this step."""
        return 0 if self._reads_clock else step - _PRESENT


def restored(norms: Norms, last_step: int, items: Sequence[str], explain: bool = True) -> Monitor:
    """A monitor with some items of a snapshot for its state."""
    compiled = norms.compiled
    return Monitor(
        compiled, compiled.call("restore", compiled.handle, [], last_step, items), [], explain
    )


def stage_of(norms: Norms) -> Stage:
    """A rule set's one stage, so that the runs in a process share what it remembers."""
    return _shared_stage(norms, norms.compiled.sources)


@lru_cache(maxsize=256)
def _shared_stage(norms: Norms, _sources: object) -> Stage:
    """The sources tell apart two files with one text, since explanations cite their names."""
    return Stage(norms)


def _with_effects(record: Record) -> Record:
    """Carry out plain effects now, so that records which differ in no other way become one."""
    effects = {item: _PLAIN_EFFECT.fullmatch(item) for item in record if item.startswith("effect(")}
    if (
        not effects
        or not all(effects.values())
        or _VARIABLE.search(_QUOTED.sub("", "".join(effects)))
    ):
        return record
    changed = tuple(f"holds({found[1] or found[2]}," for found in effects.values() if found)
    started = {f"holds({found[2]},inf)" for found in effects.values() if found and found[2]}
    return frozenset(i for i in record if i not in effects and not i.startswith(changed)) | started


@lru_cache(maxsize=4096)
def _argument(item: str) -> Term:
    first = parse_term(item)[1]
    return Term.of(first) if isinstance(first, str) else first


def _moved(item: str, offset: int, endless: int | None = None) -> str:
    """An item with its steps moved. A duty with no deadline is said to have opened at `endless`."""
    found = _TIMES.search(item)
    if not found:
        return item
    end = found[5] if found[5] == "inf" else int(found[5]) + offset
    if item.startswith("holds("):
        return f"holds({found[3]},{end})"
    # Otherwise each day of such a duty would be a new record.
    opened = endless if end == "inf" and endless is not None else int(found[2]) + offset
    return f"duty({found[1]},{opened},{end})"
