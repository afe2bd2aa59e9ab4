"""Read the body of a chat completion."""

import math
import re
from typing import Any

from normas.language_models.chat.messages import Completion, Token, Unusable
from normas.language_models.chat.thinking import Parts, answer_tokens, split_thinking

_FILTERED = r"content.?filter|recitation|safety|prohibited|blocklist"
# What DeepSeek gives in place of a logprob.
_IMPOSSIBLE = -9999
_ENDLESS_BLANKS = 100


def error_in(body: Any) -> Any:
    """The failure that a body reports although its status was 200, or None."""
    first = body[0] if isinstance(body, list) else body
    if first.get("error"):
        return first
    choice = first["choices"][0]
    if choice.get("error") or choice.get("finish_reason") == "error":
        return choice.get("error") or "the provider failed while it was replying"
    return None


def prompt_tokens(body: Any) -> int:
    """How many tokens the server says that it read, or 0 if it does not say."""
    return int((body.get("usage") or {}).get("prompt_tokens") or 0)


def ran_into_blanks(body: Any) -> bool:
    """Whether a reply went on in white space until its limit, as one under a schema can."""
    choice = body["choices"][0]
    content = (choice.get("message") or {}).get("content")
    if choice.get("finish_reason") != "length" or not isinstance(content, str):
        return False
    return content.isspace() or len(content) - len(content.rstrip()) >= _ENDLESS_BLANKS


def read_completion(body: Any, wants_json: bool) -> Completion:
    """The first choice, without its thinking."""
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice.get("message") or {}
    counted = prompt_tokens(body) + int(usage.get("completion_tokens") or 0)
    used = max(counted, int(usage.get("total_tokens") or 0))  # Gemini counts thinking only there
    if message.get("refusal") or re.search(_FILTERED, str(choice.get("finish_reason")), re.I):
        raise Unusable("the model refused to answer", used=used)
    parts = _parts(message)
    hidden = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    tokens = list(map(_token, (choice.get("logprobs") or {}).get("content") or ()))
    cut_off = choice.get("finish_reason") == "length"
    # Under a schema, LM Studio takes all that a model writes for its thinking.
    if wants_json and not (parts.answer or cut_off) and re.fullmatch(r"(?s)\{.*\}", parts.thinking):
        parts = Parts("", parts.thinking)
    # A server that hides the thinking shows it only by its counts, or by a reply that never began.
    unseen = hidden or used > counted > 0 or (cut_off and not parts.answer)
    return Completion(
        parts.answer,
        answer_tokens(tokens, parts),
        thought=bool(parts.thinking or unseen),
        cut_off=cut_off,
        used=used,
        model=str(body.get("model") or "")[:200],
    )


def _parts(message: dict[str, Any]) -> Parts:
    content = message.get("content") or ""
    apart = str(message.get("reasoning") or message.get("reasoning_content") or "")
    if isinstance(content, list):
        apart += "".join(str(part.get("thinking") or "") for part in content)
        content = "".join(part["text"] for part in content if part.get("type") == "text")
    thinking, answer = split_thinking(content)
    return Parts((apart + thinking).strip(), answer)


def _token(written: dict[str, Any]) -> Token:
    logprobs = [
        (rival["token"], min(rival["logprob"], 0))
        for rival in written.get("top_logprobs") or ()
        if rival["logprob"] is not None and rival["logprob"] > _IMPOSSIBLE  # JSON has no infinity
    ]
    if not any(logprob for _, logprob in logprobs):  # a bare 0 only says what was written
        return Token(written["token"])
    return Token(written["token"], [(text, math.exp(logprob)) for text, logprob in logprobs])
