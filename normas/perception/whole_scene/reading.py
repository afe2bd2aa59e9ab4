"""Read a whole scene: ask once, check the answer, and ask again about what fails the check."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from normas.language_models.answers import Answer, reply_text
from normas.language_models.scenes import Agent
from normas.norms.outline import Signature
from normas.norms.vocabulary import Declaration
from normas.perception.dialogue import Dialogue, together
from normas.perception.names import Names
from normas.perception.reading import Reading, ask_for, found_agents
from normas.perception.topics import folded
from normas.perception.whole_scene.checking import NOT_GIVEN, RowChecker, declaration_of, miscopied
from normas.perception.whole_scene.facts import StatedFacts, Statement
from normas.perception.whole_scene.prompt import SceneRequest
from normas.perception.whole_scene.reply import Row, read_reply, split_arguments
from normas.perception.words import ARTICLES

_VALUES = {"number", "text", "thing"}


@dataclass
class WholeReading:
    """The reading of one scene. `opening` counts its questions and their failures."""

    request: SceneRequest
    opening: Reading = field(default_factory=Reading)
    agents: list[Agent] = field(default_factory=list)
    _is_cast: bool = False
    _rows: dict[Declaration, list[Row]] = field(default_factory=lambda: defaultdict(list))
    _failures: dict[Signature, str] = field(default_factory=dict)

    def read(self, declarations: Sequence[Declaration]) -> Dialogue[StatedFacts | None]:
        """What the scene shows, or None if not even its people could be made out."""
        self.agents = list(self.request.scene.agents)
        self._is_cast = bool(self.agents)
        yield from self._read_part(declarations)
        if not self._is_cast:
            return None
        unread = self._failures.keys()
        read = [each for each in declarations if (each.name, len(each.types)) not in unread]
        settled = yield from together(self._settled(each, self._rows[each]) for each in read)
        return StatedFacts((each for own in settled for each in own), self._failures)

    def _read_part(self, declarations: Sequence[Declaration]) -> Dialogue[None]:
        """A vocabulary that is too long for the model is read in halves."""
        question = self.request.for_facts(declarations, self.agents)
        question = replace(question, check=partial(self._parsed, declarations))
        (answer,) = yield from ask_for(self.opening, [question])
        if answer.failure:
            self._failures |= {(d.name, len(d.types)): answer.failure for d in declarations}
        elif answer.values:
            self.agents, rows = self._parsed(declarations, reply_text(answer))
            self._is_cast = True
            for declared, row in rows:
                self._rows[declared].append(row)
        else:
            middle = len(declarations) // 2
            yield from self._read_part(declarations[:middle])
            if self._is_cast:
                yield from self._read_part(declarations[middle:])

    def _parsed(
        self, declarations: Sequence[Declaration], text: str
    ) -> tuple[list[Agent], list[tuple[Declaration, Row]]]:
        """A reply's people, and its rows in the vocabulary. Raises ValueError if it is no use."""
        reply = read_reply(text)
        named = [(declaration_of(row, declarations), row) for row in reply.rows]
        rows = [(declared, row) for declared, row in named if declared]
        if any(row.status == "shown" for row in reply.rows) and not rows:
            raise ValueError("none of the reply's facts was in the vocabulary")
        if self._is_cast:
            return self.agents, rows
        people = self._people(reply.people or [], rows)
        needs_people = reply.people != [] or any("agent" in each.types for each, _ in rows)
        if needs_people and not people:
            raise ValueError("the reply was not a list of people who are in the scene")
        agents, failure = found_agents(Answer(values=people))
        if failure:
            raise ValueError(failure)
        return agents, rows

    def _people(self, listed: list[str], rows: list[tuple[Declaration, Row]]) -> list[str]:
        """Those of the list and of the facts who are in the scene, each once."""
        people = list(dict.fromkeys(filter(self._is_in_the_scene, listed)))
        for declared, row in rows:
            values = split_arguments(row.arguments, declared.parameters) or []
            for kind, name in zip(declared.types, values, strict=False):
                is_new = kind == "agent" and Names(people).find(name, in_part=True) is None
                if is_new and row.status == "shown" and self._is_in_the_scene(name):
                    people.append(name)
        return people

    def _is_in_the_scene(self, name: str) -> bool:
        """A picture has no words to check against. In a diary, "he" may be from an earlier day."""
        scene, diary = self.request.scene, self.request.diary
        if name.lower() in NOT_GIVEN:
            return False
        earlier = [*diary.entries, *map(str, diary.people)] if diary else []
        known = folded(" ".join([scene.text or "", *earlier]))
        own = set(re.findall(r"\w+", folded(name))) - ARTICLES
        is_told = bool(own) and (own & set(re.findall(r"\w+", known)) or folded(name) in known)
        # Someone with no name, such as "the driver" of "A van ran the light", gets a phrase.
        return bool(scene.image or is_told or name == "I" or name.lower().startswith("the "))

    def _settled(self, declared: Declaration, rows: list[Row]) -> Dialogue[list[Statement]]:
        """A declaration's statements. What fails the check twice is unclear."""
        statements, faults = self._checked(declared, rows)
        # A small model may skip a whole list, and such a fact would leave the verdict open.
        if declared.open and not rows and set(declared.types) & _VALUES:
            faults = [f"it said nothing of {declared.name}"]
        faults += miscopied(statements, self.request.scene)
        if not faults:
            return statements
        question = replace(self.request.once_more(declared, self.agents, faults), check=read_reply)
        (answer,) = yield from ask_for(self.opening, [question])
        if answer.failure:
            return statements
        again = [r for r in read_reply(reply_text(answer)).rows if declaration_of(r, [declared])]
        return self._checked(declared, again)[0]

    def _checked(self, declared: Declaration, rows: list[Row]) -> tuple[list[Statement], list[str]]:
        # A denial counts only for an open fact or one that lasts. Any other is as silence is.
        denials_count = declared.open or (self.request.diary and declared.kind == "fact")
        checker, statements, faults = RowChecker(self.request.scene, self.agents), [], []
        for row in rows:
            statement, fault = checker.checked(row, declared)
            if fault and row.status == "contradicted" and not denials_count:
                continue
            if statement:
                statements.append(statement)
            if fault:
                faults.append(fault)
        return statements, faults
