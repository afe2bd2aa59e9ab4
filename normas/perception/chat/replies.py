"""Turn a chat completion into an answer, or into the reason why it is none."""

import json
import math
import re
from collections import defaultdict
from typing import Any

from normas.perception.questions import Answer, Question

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_FENCE = re.compile(r"\A```(?:json)?|```\Z")
# The word must stand alone: "No idea" is not a no.
_VERDICT = re.compile(
    r"\W*(?:answer\W+)?(yes|no|unclear|not[ _]shown)[ *\"']*(?:\Z|[.,!;:\n\u2013\u2014-])", re.I
)
_FIRST_TOKENS = {"yes": "yes", "no": "no"} | dict.fromkeys(
    ["un", "unc", "uncl", "uncle", "unclear", "not"], "unclear"
)


class Unusable(Exception):
    """The reply does not answer the question."""


def read_reply(question: Question, choice: Any) -> Answer:
    """Read the first choice of a completion."""
    if getattr(choice.message, "refusal", None) or choice.finish_reason == "content_filter":
        raise Unusable("the model refused to answer")
    raw = choice.message.content or ""
    if question.kind == "choice":
        return _choice(question.sentence.split("\n"), choice.logprobs)
    if question.kind == "reply":  # free text is held to its length, and what it has by then counts
        said = _THINKING.sub("", raw).strip()
        if not said or said.startswith("<think>"):
            raise Unusable("the reply was empty, or was cut off before it began")
        return Answer(values=[said])
    if choice.finish_reason == "length":
        raise Unusable("the reply was cut off")
    text = _FENCE.sub("", _THINKING.sub("", raw).strip()).strip()
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = text
    if question.kind == "claim":
        return _claim(data, None if _THINKING.match(raw) else choice.logprobs)
    rows = (
        data.get("people" if question.kind == "agents" else "values")
        if isinstance(data, dict)
        else data
    )
    return _agents(question, rows) if question.kind == "agents" else _values(question, rows)


def _choice(options: list[str], logprobs: Any) -> Answer:
    """From the first token, if it tells the options apart. If not, the answer has no values."""
    shares = [0.0] * len(options)
    for token in (getattr(logprobs, "content", None) or ())[:1]:
        for rival in token.top_logprobs or ():
            start = rival.token.strip()
            fitting = [
                at for at, option in enumerate(options) if start and option.startswith(start)
            ]
            if len(fitting) == 1:
                shares[fitting[0]] += math.exp(min(rival.logprob, 0))
    return Answer(values=shares) if sum(shares) > 0.5 else Answer(stated=True)


def verdict_word(text: str) -> str | None:
    """The yes, no or unclear that a reply begins with, if it begins with one."""
    if not (found := _VERDICT.match(text)):
        return None
    return found[1].lower() if found[1].lower() in ("yes", "no") else "unclear"


def _claim(data: Any, logprobs: Any) -> Answer:
    written = data.get("answer") if isinstance(data, dict) else data
    word = verdict_word(written) if isinstance(written, str) else None
    if word is None:
        raise Unusable("the reply was not yes, no or unclear")
    for token in getattr(logprobs, "content", None) or ():
        if _meaning(token.token) == word:
            shares: dict[str | None, float] = defaultdict(float)
            for rival in token.top_logprobs or ():
                shares[_meaning(rival.token)] += math.exp(min(rival.logprob, 0))
            total = shares["yes"] + shares["no"] + shares["unclear"]
            # Logprobs taken before a schema applies may be about something else altogether.
            if total > 0.5 and shares[word]:
                return Answer(shares["yes"] / total, shares["no"] / total)
            break
    return Answer(float(word == "yes"), float(word == "no"), stated=True)


def _meaning(token: str) -> str | None:
    return _FIRST_TOKENS.get(re.sub(r"[^a-z]", "", token.lower()))


def _agents(question: Question, rows: Any) -> Answer:
    plain = isinstance(rows, str)
    if plain:
        rows = [part.strip(" -*.\"'") for part in re.split(r"[,\n]| and ", rows) if part.strip()]
    if not isinstance(rows, list) or not all(isinstance(name, str) for name in rows):
        raise Unusable("the reply was not a list of people")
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


def _values(question: Question, rows: Any) -> Answer:
    names = [name for name, _ in question.blanks]
    if len(names) == 1 and isinstance(rows, str | int | float):
        rows = [rows]
    if not isinstance(rows, list):
        raise Unusable("the reply was not a list of values")
    return Answer(
        values=[[r.get(name) for name in names] if isinstance(r, dict) else r for r in rows]
    )
