"""Tell a model's answer from its thinking, in its text and in its tokens."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from normas.language_models.chat.messages import Token

_OPENING = r"<(?:think|thinking|thought)>|\[THINK\]|<\|channel\|>analysis"
_CLOSING = r"</(?:think|thinking|thought)>|\[/THINK\]|<\|channel\|>final<\|message\|>"
_MARKUP = re.compile(r"\s*(?:<[^<>]+>|\[/?THINK\])\s*")


class Parts(NamedTuple):
    """A reply's text, taken apart."""

    thinking: str
    answer: str


def mentions_thinking(text: str) -> bool:
    """Whether a text, such as a chat template, has a tag that opens or closes thinking."""
    return bool(re.search(f"{_OPENING}|{_CLOSING}", text))


def ends_in_thinking(prompt: str) -> bool:
    """Whether a chat template has opened the thinking on the model's behalf."""
    return bool(re.search(rf"(?:{_OPENING})\s*\Z", prompt))


def split_thinking(text: str, opened: bool = False) -> Parts:
    """Take a reply apart. Its opening tag may be missing, since some templates write that.

    Args:
        text: All that the model wrote.
        opened: Whether the prompt is known to have ended in an opening tag.

    Examples:
        >>> split_thinking("No, wait.</think> Yes")
        Parts(thinking='No, wait.', answer='Yes')
    """
    *thoughts, answer = re.split(_CLOSING, text)
    if (opened and not thoughts) or re.match(rf"\s*(?:{_OPENING})", answer):
        thoughts, answer = [*thoughts, answer], ""
    return Parts(re.sub(_OPENING, "", "".join(thoughts)).strip(), answer.strip())


def answer_tokens(tokens: Sequence[Token], parts: Parts) -> Sequence[Token]:
    """The tokens that spell the answer, or none if they cannot be told from the thinking.

    Some servers move the thinking out of the text and leave it in the tokens, so the answer is
    looked for at their end.
    """
    spelled = ["" if _MARKUP.fullmatch(token.text) else _letters(token.text) for token in tokens]
    whole, answer = "".join(spelled), _letters(parts.answer)
    if not parts.thinking and (whole in answer or not answer):
        return tokens
    if whole != answer and whole in _letters(parts.thinking):
        return ()
    tail = ""
    for start in reversed(range(len(tokens))):
        tail = spelled[start] + tail
        if len(tail) >= len(answer):
            return tokens[start:] if answer and tail == answer else ()
    return ()


def _letters(text: str) -> str:
    """Servers differ in how a token shows spaces, and may split a letter that is not ASCII."""
    return re.sub(r"[^a-zA-Z0-9]", "", text).lower()
