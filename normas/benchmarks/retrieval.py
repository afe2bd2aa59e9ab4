"""Look a question up in a folder of texts, or through a MediaWiki API such as Wikipedia's."""

import hashlib
import json
import os
import re
import time
from functools import partial
from http.client import HTTPException
from pathlib import Path
from textwrap import wrap
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from normas._version import __version__
from normas.benchmarks.setup import Setup
from normas.errors import NormasError, warn
from normas.language_models.answers import Answer
from normas.language_models.choosing import ModelOptions
from normas.language_models.retries import Transient, is_transient, retry_after, with_retries
from normas.storage.files import read_text

WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
_PASSAGE = 700
_QUERY_WORDS, _QUERY_CHARACTERS = 12, 300  # MediaWiki refuses a longer search
_LARGEST_FILE, _LARGEST_REPLY = 64 << 20, 1 << 20
_WAIT_SECONDS = 30


class Folder:
    """The passage of the .txt and .md files that is nearest by TF-IDF."""

    def __init__(self, folder: Path) -> None:
        files = [p for p in sorted(folder.rglob("*")) if p.suffix.lower() in (".txt", ".md")]
        self._passages: list[str] = []
        for file in files:
            for paragraph in re.split(r"\n\s*\n", read_text(file, _LARGEST_FILE)):
                self._passages += wrap(paragraph, _PASSAGE)
        self._words = TfidfVectorizer(stop_words="english", sublinear_tf=True)
        try:
            self._index = self._words.fit_transform(self._passages)
        except ValueError:
            raise NormasError(f"{folder}: it has no .txt or .md file with words in it") from None
        self.name = "texts " + hashlib.sha256(json.dumps(self._passages).encode()).hexdigest()[:16]

    def find(self, question: str) -> str | None:
        """A passage, or None if none shares a word with the question."""
        nearness = (self._index @ self._words.transform([question]).T).toarray().ravel()
        return self._passages[int(nearness.argmax())] if nearness.any() else None


class Wiki:
    """The opening of the article that the wiki's own search ranks first. Searches are cached.

    Args:
        address: The wiki's api.php.
        contact: An email address or a web page, by which the wiki's operators can reach the user.
        cache: As for `normas.perceiver`.
        offline: As for `normas.perceiver`.
    """

    def __init__(
        self,
        address: str,
        contact: str | None = None,
        cache: bool | str | os.PathLike[str] = True,
        offline: bool = False,
    ) -> None:
        if contact and not re.fullmatch(r"https?://[!-~]+|[!-~]+@[!-~]+", contact):
            raise NormasError(f"the contact is an email address or a URL, not {contact!r:.60}")
        self.name, self._contact, self._offline = address, contact, offline
        self._cache = ModelOptions(cache=cache, offline=offline).answer_cache

    def find(self, question: str) -> str | None:
        """An opening, or None if the search finds nothing."""
        # Only plain words are sent, since the search has operators of its own.
        words = [w for w in re.findall(r"[^\W_]+", question.lower()) if w not in ENGLISH_STOP_WORDS]
        if not words:
            return None
        search = " OR ".join(list(dict.fromkeys(words))[:_QUERY_WORDS])[:_QUERY_CHARACTERS]
        key = hashlib.sha256(json.dumps(["wiki", self.name, search]).encode()).hexdigest()
        found = self._cache.get([key]).get(key) if self._cache else None
        if found is None:
            found = Answer(values=self._search(search))
            if self._cache:
                self._cache.put({key: found})
        return str(found.values[0]) if found.values else None

    def _search(self, search: str) -> list[str]:
        if self._offline:
            raise NormasError(
                f"offline, and the cache has no search of {self.name} for {search}. "
                "Run once without --offline."
            )
        try:
            pages = with_retries(partial(self._request, search), time.sleep)
            opening = str(pages[0].get("extract", ""))[:_PASSAGE].strip() if pages else ""
        except (Transient, ValueError, LookupError, TypeError, AttributeError) as cause:
            raise NormasError(
                f"{self.name}: the search failed: {cause}; the same command goes on from here"
            ) from None
        return [opening] if opening else []

    def _request(self, search: str) -> Any:
        query = {"action": "query", "format": "json", "formatversion": 2, "generator": "search"}
        query |= {"gsrsearch": search, "gsrlimit": 1}
        query |= {"prop": "extracts", "exintro": 1, "explaintext": 1}
        agent = f"normas/{__version__} ({self._contact or 'a research benchmark'})"
        request = Request(f"{self.name}?{urlencode(query)}", headers={"User-Agent": agent})
        try:
            with urlopen(request, timeout=_WAIT_SECONDS) as response:
                reply = json.loads(response.read(_LARGEST_REPLY))
        except HTTPError as error:
            if not is_transient(error.code):
                raise ValueError(f"status {error.code}") from None
            wait = retry_after(error.headers["Retry-After"])
            raise Transient(f"status {error.code}", wait) from None
        except (OSError, HTTPException) as cause:
            raise Transient(str(cause)) from None
        if "error" not in reply:
            return reply.get("query", {}).get("pages", [])
        if reply["error"].get("code") in ("ratelimited", "maxlag"):
            raise Transient(reply["error"]["info"], retry_after(response.headers["Retry-After"]))
        raise ValueError(reply["error"]["info"])


def open_source(setup: Setup) -> Folder | Wiki:
    """What `setup.retrieval` names: a folder, `wikipedia`, or another wiki's api.php."""
    written = str(setup.retrieval)
    if Path(written).is_dir():
        return Folder(Path(written))
    address = WIKIPEDIA if written.lower() == "wikipedia" else written
    if urlsplit(address).scheme not in ("http", "https"):
        raise NormasError(
            f"{written}: retrieval needs a folder of texts, wikipedia, or the address of an api.php"
        )
    contact = setup.contact or os.environ.get("NORMAS_CONTACT")
    cache, offline = setup.options.get("cache", True), setup.options.get("offline", False)
    if (address == WIKIPEDIA or ".wikipedia.org/" in address) and not (contact or offline):
        warn(
            "Wikipedia allows only 10 searches a minute without a contact: give your email "
            "address or web page with --contact, or in NORMAS_CONTACT"
        )
    return Wiki(address, contact, cache, offline)
