"""Draft a rule file from prose."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from normas.drafting.chat import read_by_chat
from normas.drafting.checking import check
from normas.drafting.draft import Draft, Note
from normas.drafting.english.reader import read_by_grammar
from normas.drafting.prose import Sentence, sentences_of
from normas.drafting.reading import Reading
from normas.errors import NormasError, NoRuleFound
from normas.language_models.asker import Asker
from normas.language_models.chat.local_model import is_chat_model
from normas.language_models.choosing import chat_model, chat_options
from normas.language_models.questions import Backend
from normas.language_models.usage import Usage
from normas.norms.in_words import norm_in_words
from normas.norms.rule_set import Norms, as_norms
from normas.norms.writing import as_clause, comment, norms_in, rule_file
from normas.perception.dialogue import Dialogue, conduct, together
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver
from normas.storage.files import read_text

_HEADING = "Drafted from prose. Read it, and correct it, before you rely on it."


class Drafter:
    """A model that reads prose.

    `options` are those of `normas.perceiver`. A `perceiver` of the same model saves loading it
    twice, and shares its budget.
    """

    def __init__(
        self, model: str | Backend | Perceiver, perceiver: Perceiver | None = None, **options: Any
    ) -> None:
        self.asker: Asker
        if isinstance(model, Perceiver):
            self.asker, self.chats = chat_model(model, **options), model.way_of_asking == "scene"
            self.chats = self.chats or model.asker.is_remote
            return
        kind, _, name = model.partition(":") if isinstance(model, str) else ("own", "", "")
        if kind not in ("local", "openai", "own"):
            raise NormasError(f"{model!r} cannot draft: write local, local:NAME or openai:MODEL")
        self.chats = kind != "local" or (bool(name) and is_chat_model(name))
        if self.chats:
            self.asker = chat_model(model, **chat_options(options))
            if perceiver:
                self.asker.budget = perceiver.asker.budget
        else:
            self.asker = (perceiver or make_perceiver(model, **options)).asker

    def read(
        self,
        passages: Sequence[list[Sentence]],
        base: Norms | None = None,
        hint: str = "",
        with_cases: bool = True,
    ) -> list[Reading]:
        """Each passage's rules, less those with faults.

        A chat model is told the `hint` too, and writes cases only `with_cases`.
        """
        readings = [Reading(each, base) for each in passages]
        conduct(together(self._read(each, hint, with_cases) for each in readings), self.asker.ask)
        return readings

    def _read(self, reading: Reading, hint: str, with_cases: bool) -> Dialogue[None]:
        if self.chats:
            yield from read_by_chat(reading, hint, with_cases)
        else:
            yield from read_by_grammar(reading)
        while reading.rules and ((checked := check(reading)).faults or checked.refused):
            reading.support = [
                t for t in reading.support if as_clause(t).text not in checked.refused
            ]
            for rule, faults in checked.faults.items():
                reading.leave_out(rule, f"its draft failed a check: {faults[0]}")

    def draft(self, prose: str, origin: str = "the prose", base: Norms | None = None) -> Draft:
        """As `normas.draft`. `origin` names the prose in messages and in each norm's source."""
        (reading,) = self.read([sentences_of(prose, origin)], base)
        left_out = _left_out(reading)
        if not reading.rules:
            causes = "".join(f'\n  "{note.sentence}": {note.says}' for note in left_out[:10])
            raise NoRuleFound(f"{origin}: no rule could be drafted from it{causes}")
        for rule in reading.rules:
            place = f"{origin}, sentence {', '.join(map(str, sorted(rule.sentences)))}"
            rule.norm = rule.norm.adding(("source", place))
        text = _file(reading, left_out)
        norms = Norms.from_text(text, "<draft>")
        restated = [rule.norm.id for rule in reading.rules if base and rule.norm.id in base.ids]
        return Draft(
            text,
            norms,
            understood=tuple(understood(reading, norms)),
            left_out=tuple(left_out),
            warnings=tuple(dict.fromkeys(_warnings(reading, norms))),
            step=reading.step,
            notice=Usage.of(reading.questions, reading.failures).failure_notice(),
            usage=self.asker.usage,
            amends=tuple(restated),
            proposal=rule_file(reading.clauses()),
        )


def draft(
    prose: str | os.PathLike[str],
    model: str | Backend | Perceiver = "local",
    *,
    extends: Norms | str | os.PathLike[str] | None = None,
    **options: Any,
) -> Draft:
    """Draft a rule file from rules in English. What a model writes is only read, as data.

    Args:
        prose: The rules as text, or the `Path` of a text file that has them.
        model: A chat model, for any prose: `openai:MODEL`, `local:NAME` or an object with an
            `answer` method. `local` needs none, and reads only the manual's small English.
            A perceiver lends its model, with its cache and its budget.
        extends: A rule set whose actions and facts the draft uses where they fit. A rule that
            restates one of its norms amends that.
        **options: For the model, as for `normas.perceiver`: `base_url`, `cache`, `max_calls` and
            the like.

    Returns:
        The rule file, whose examples all pass, with what was understood and what was left out.

    Raises:
        NoRuleFound: No rule could be drafted from it.
        NormasError: The prose cannot be read or is too long, or the model cannot be asked.

    Examples:
        >>> drafted = draft("Do not park on the grass, unless you are unloading.")
        >>> print(drafted.understood[0].says)
        no_park_grass: It is a violation if someone parked on the grass, unless the person was unloading.
        >>> [each.norm for each in drafted.norms.judge(["park_grass(ann)"]).violations]
        ['no_park_grass']
    """  # noqa: E501
    drafter, base = Drafter(model, **options), None if extends is None else as_norms(extends)
    if isinstance(prose, str):
        return drafter.draft(prose, base=base)
    return drafter.draft(read_text(Path(prose), 1 << 20), Path(prose).name, base)


def understood(reading: Reading, norms: Norms) -> Iterator[Note]:
    """What each rule does. The words come from its norm as it was loaded, and not the prose."""
    loaded = norms_in(norms.compiled.sources)
    for rule in reading.rules:
        says = f"{rule.norm.id}: {norm_in_words(loaded[rule.norm.id], norms.compiled)}"
        if beaten := [each for each in rule.overrides if each in loaded]:
            says += f" It overrides {' and '.join(beaten)}."
        if reading.base and rule.norm.id in reading.base.ids:
            says += " It amends the norm of that name."
        yield Note(reading.source(*rule.sentences), says)


def _left_out(reading: Reading) -> list[Note]:
    used = {number for rule in reading.rules for number in rule.sentences}
    used |= {number for number, _ in reading.left_out}
    unused = [n for n in range(1, len(reading.sentences) + 1) if n not in used]
    causes = {*reading.left_out, *((number, "no rule was drafted from it") for number in unused)}
    return [Note(reading.source(number), cause) for number, cause in sorted(causes)]


def _file(reading: Reading, left_out: list[Note]) -> str:
    checked = check(reading)
    heading = [_HEADING, *(["It is not the whole of the prose: see its end."] if left_out else [])]
    omitted = [
        line
        for note in left_out
        for line in textwrap.wrap(f'Left out: "{note.sentence}" ({note.says})', 98)
    ]
    blocks = [comment(heading), [checked.text.rstrip()], checked.examples, comment(omitted)]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _warnings(reading: Reading, norms: Norms) -> Iterator[Note]:
    for number, says in sorted(reading.warnings):
        yield Note(reading.source(number), says)
    lines = {norms.compiled.norms[rule.norm.id].line: rule for rule in reading.rules}
    old = {problem.message for problem in reading.base.warnings()} if reading.base else set()
    for problem in norms.warnings():
        if problem.message not in old:
            rule = lines.get(problem.line, reading.rules[0])
            yield Note(reading.source(rule.sentences[0]), problem.message)
    if reading.base:
        yield from _new_words(reading, reading.base, norms)


def _new_words(reading: Reading, base: Norms, norms: Norms) -> Iterator[Note]:
    """A model that was written for the old rules never reports a new action or fact."""
    loaded, known = norms_in(norms.compiled.sources), base.vocabulary.declarations
    for rule in reading.rules:
        for term in loaded[rule.norm.id].support:
            head = term[1] if isinstance(term[1], tuple) else (term[1],)
            if term.name in ("action", "fact") and (head[0], len(head) - 1) not in known:
                says = f'the {term.name} {head[0]}, "{term[2]}", is new: it counts only if a '
                yield Note(reading.source(rule.sentences[0]), f"{says}model or a reader reports it")
