"""Turn a chat model's reply into an answer, or into the reason why it is none."""

import re
from collections import defaultdict
from typing import Any

from normas.language_models.answers import Answer
from normas.language_models.chat.messages import Completion, Unusable
from normas.language_models.chat.parsing import find_json, find_verdict, without_label
from normas.language_models.numbers import numbers_in
from normas.language_models.questions import Question
from normas.prolog.syntax import composed

_FIRST_TOKENS = {"yes": "yes", "no": "no"} | dict.fromkeys(
    ["un", "unc", "uncl", "uncle", "unclear", "not"], "unclear"
)
_LONGEST_PLAIN_PHRASE = 6


def read_reply(question: Question, completion: Completion) -> Answer:
    """The answer in a whole reply. Raises `Unusable` if it has none."""
    if question.kind == "choice":
        return _chances(question.options, completion)
    if question.kind == "reply":
        if not completion.text:
            raise Unusable("the reply was empty")
        return Answer(values=[completion.text])
    if question.kind == "claim":
        return _claim(completion)
    rows = find_json(completion.text, "people" if question.kind == "agents" else "values")
    if rows is None:
        rows = "\n".join(map(without_label, completion.text.splitlines()))
    return _agents(question, rows) if question.kind == "agents" else _values(question, rows)


def _chances(options: tuple[str, ...], completion: Completion) -> Answer:
    """Unless they are known exactly, from the first token, if that tells the options apart."""
    if completion.chances:
        return Answer(values=completion.chances)
    shares = [0.0] * len(options)
    for written, probability in completion.tokens[0].rivals if completion.tokens else ():
        start = written.strip()
        fitting = [at for at, option in enumerate(options) if start and option.startswith(start)]
        if len(fitting) == 1:
            shares[fitting[0]] += probability
    if sum(shares) <= 0.5:
        return Answer(stated=True)
    return Answer(values=shares, stated=completion.thought)


def _claim(completion: Completion) -> Answer:
    verdict = find_verdict(completion.text)
    if verdict is None:
        raise Unusable("the reply was not yes, no or unclear")
    # Prose before the verdict may use the same word.
    earlier = [_meaning(word) for word in re.findall(r"\w+", completion.text[: verdict.start])]
    saying = [token for token in completion.tokens if _meaning(token.text) == verdict.word]
    place = earlier.count(verdict.word)
    shares: dict[str | None, float] = defaultdict(float)
    for written, probability in saying[place].rivals if place < len(saying) else ():
        shares[_meaning(written)] += probability
    total = shares["yes"] + shares["no"] + shares["unclear"]
    # Logprobs taken before a schema applies may be about something else altogether.
    if total > 0.5 and shares[verdict.word]:
        return Answer(shares["yes"] / total, shares["no"] / total)
    return Answer(float(verdict.word == "yes"), float(verdict.word == "no"), stated=True)


def _meaning(token: str) -> str | None:
    return _FIRST_TOKENS.get(re.sub(r"[^a-zA-Z]", "", token).lower())


def _agents(question: Question, rows: Any) -> Answer:
    plain = isinstance(rows, str)
    if plain:
        rows = [part.strip(" -*.\"'") for part in re.split(r"[,\n]| and ", rows) if part.strip()]
    if not isinstance(rows, list) or not all(isinstance(name, str) for name in rows):
        raise Unusable("the reply was not a list of people")
    rows = list(map(composed, rows))
    story = (question.scene.text or "").casefold()
    words = set(re.findall(r"\w+", story))

    def is_in_story(name: str) -> bool:
        own = set(re.findall(r"\w+", name.casefold())) - {"the", "a", "an"}
        return (
            name == "I" or name.casefold() in story or bool(own <= words if plain else own & words)
        )

    # A picture has no words to check against, so there only JSON is believed.
    if question.scene.image and not plain:
        return Answer(values=rows)
    if (plain and not rows) or not all(name.strip() and is_in_story(name) for name in rows):
        raise Unusable("the reply was not a list of people who are in the scene")
    return Answer(values=rows)


def _is_value(question: Question, text: str) -> bool:
    """Whether plain words can be what fills a question's only blank, and are no remark."""
    if len(question.blanks) != 1 or re.search(r"[{}\[\]]", text):
        return False
    if question.blanks[0][1] == "number":
        return len(numbers_in(text)) == 1
    words = re.findall(r"\w+", composed(text).casefold())
    story = set(re.findall(r"\w+", (question.scene.text or "").casefold()))
    in_scene = question.scene.image or set(words) - {"the", "a", "an"} <= story
    return 0 < len(words) <= _LONGEST_PLAIN_PHRASE and bool(in_scene)


def _values(question: Question, rows: Any) -> Answer:
    if isinstance(rows, str) and rows.strip(".").casefold() == "none":
        rows = []
    elif isinstance(rows, dict) or (
        isinstance(rows, str | int | float) and _is_value(question, str(rows))
    ):
        rows = [rows]
    if not isinstance(rows, list):
        raise Unusable("the reply was not a list of values")
    return Answer(values=[_row([name for name, _ in question.blanks], row) for row in rows])


def _row(names: list[str], row: Any) -> list[Any]:
    """A value for each blank, in their order."""
    if isinstance(row, dict):
        by_name = {name.casefold(): value for name, value in row.items()}
        if all(name.casefold() in by_name for name in names):
            return [by_name[name.casefold()] for name in names]
        row = list(row.values()) if len(names) == 1 else []
    cells = row if isinstance(row, list) else [row]
    if len(cells) != len(names):
        raise Unusable("the reply did not give a value for each blank")
    return cells
