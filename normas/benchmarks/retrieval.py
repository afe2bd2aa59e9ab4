"""Look a question up in a folder of texts, or through a MediaWiki API such as Wikipedia's."""

import hashlib
import json
import re
from pathlib import Path
from textwrap import wrap
from urllib.error import HTTPError
from urllib.parse import urlencode, urlsplit
from urllib.request import Request, urlopen

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from normas._version import __version__
from normas.errors import NormasError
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
    """The opening of the article that the wiki's own search ranks first."""

    def __init__(self, address: str) -> None:
        self.name = address

    def find(self, question: str) -> str | None:
        """An opening, or None if the search finds nothing."""
        # Only plain words are sent, since the search has operators of its own.
        words = [w for w in re.findall(r"[^\W_]+", question.lower()) if w not in ENGLISH_STOP_WORDS]
        if not words:
            return None
        search = " OR ".join(list(dict.fromkeys(words))[:_QUERY_WORDS])[:_QUERY_CHARACTERS]
        query = {"action": "query", "format": "json", "formatversion": 2, "generator": "search"}
        query |= {"gsrsearch": search, "gsrlimit": 1}
        query |= {"prop": "extracts", "exintro": 1, "explaintext": 1}
        headers = {"User-Agent": f"normas/{__version__} (a research benchmark)"}
        try:
            request = Request(f"{self.name}?{urlencode(query)}", headers=headers)
            with urlopen(request, timeout=_WAIT_SECONDS) as response:
                reply = json.loads(response.read(_LARGEST_REPLY))
            if "error" in reply:
                raise ValueError(reply["error"]["info"])
            pages = reply.get("query", {}).get("pages", [])
            return str(pages[0].get("extract", ""))[:_PASSAGE].strip() or None if pages else None
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as cause:
            why = f"status {cause.code}" if isinstance(cause, HTTPError) else cause
            raise NormasError(
                f"{self.name}: the search failed: {why}; the same command goes on from here"
            ) from None


def open_source(written: str) -> Folder | Wiki:
    """A folder, `wikipedia`, or the address of another wiki's api.php."""
    if Path(written).is_dir():
        return Folder(Path(written))
    if written.lower() == "wikipedia":
        return Wiki(WIKIPEDIA)
    if urlsplit(written).scheme in ("http", "https"):
        return Wiki(written)
    raise NormasError(
        f"{written}: retrieval needs a folder of texts, wikipedia, or the address of an api.php"
    )
