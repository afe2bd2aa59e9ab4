"""Keep passwords and keys out of whatever is stored or shown."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

HIDDEN = "[hidden]"
_NAME = (
    r"api.?key|passw(?:or)?d|authori[sz]ation|(?:access|auth|bearer|api|hf).?token|"
    r"(?:client|api|app).?secret|(?:secret|access).?key"
)
# Any text in these may be a key, whatever its field is called.
_FREE_FORM = r"extra.?body|headers"
_IN_TEXT = (
    r"(?<=://)()\S{1,2000}(?=@)",  # a URL's user and password
    r"(://[^\s?]{1,2000}\?)[^\s'\"]+",  # its query
    rf"((?:{_NAME})['\"]? ?[=:] ?)(?:'[^']*'|\"[^\"]*\"|(?:Bearer )?[^\s,)}}]+)",
)
_IN_CODE = (
    r"(://)[^\s/@'\"]{1,2000}(?=@)",
    rf"((?:{_NAME})['\"]?\]? ?[=:] ?['\"])[^'\"\s]{{6,}}(?=['\"])",
    r"([?&](?:[\w-]{0,30}(?:key|token|secret)|sig)=)[^\s&'\"{]+",
    r"(['\"])sk-[\w-]{16,}(?=['\"])",
)
# A shorter value, such as "low", is no key, and hiding it would garble a server's message.
_SHORTEST_KEY = 6


def text_without_secrets(text: str) -> str:
    """The text without the credentials of its URLs, its named keys or the environment's key."""
    if len(key := os.environ.get("OPENAI_API_KEY", "")) >= _SHORTEST_KEY:
        text = text.replace(key, HIDDEN)
    for pattern in _IN_TEXT:
        text = re.sub(pattern, rf"\1{HIDDEN}", text, flags=re.IGNORECASE)
    return text


def file_without_secrets(content: bytes, known: Iterable[str]) -> bytes:
    """A user's code or data, less the known keys, the environment's, and what looks like one."""
    for key in (*known, os.environ.get("OPENAI_API_KEY", "")):
        if len(key) >= _SHORTEST_KEY:
            content = content.replace(key.encode(), HIDDEN.encode())
    for pattern in _IN_CODE:
        content = re.sub(pattern.encode(), rf"\1{HIDDEN}".encode(), content, flags=re.IGNORECASE)
    return content


def without_secrets(value: Any, name: object = "") -> Any:
    """A setting as it may be stored. Numbers stay, and another object becomes its text.

    Examples:
        >>> without_secrets({"base_url": "http://me:pw@host/v1", "extra_body": {"k": "x", "n": 1}})
        {'base_url': 'http://[hidden]@host/v1', 'extra_body': {'k': '[hidden]', 'n': 1}}
    """
    is_secret = re.search(f"{_NAME}|{_FREE_FORM}", str(name), re.IGNORECASE)
    if isinstance(value, int | float | None):
        return value
    if isinstance(value, Mapping):
        return {k: without_secrets(v, name if is_secret else k) for k, v in value.items()}
    if type(value) in (list, tuple):
        return type(value)(without_secrets(each, name) for each in value)
    if is_secret:
        return HIDDEN
    if isinstance(value, str):
        return text_without_secrets(value)
    # Such as a dataclass of options, whose fields cannot be told apart in its text.
    text = re.sub(rf"((?:{_FREE_FORM})['\"]?[=:] ?)(?!None).*", rf"\1{HIDDEN}", str(value))
    text = text_without_secrets(text)
    return value if text == str(value) else text


def bare_address(url: str) -> str:
    """A server's URL without its login and its query. The keys of its answers are made from it."""
    address = urlsplit(url)
    return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path}"


def secrets_in(url: str, fields: Any) -> list[str]:
    """What a server must not be quoted on, from its URL and the extra fields that it is sent."""
    address = urlsplit(url)
    login = address.password or address.username or ""
    others = [*(value for _, value in parse_qsl(address.query)), *_texts(fields)]
    found = {login, unquote(login), *(each for each in others if len(each) >= _SHORTEST_KEY)}
    return sorted(filter(None, found), key=len, reverse=True)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(each)
