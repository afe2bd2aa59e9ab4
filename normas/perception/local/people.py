"""Find who is in a story: names by a tagger, and "I" and unnamed people by their words."""

import re
from collections.abc import Iterator

from normas.language_models.answers import Answer
from normas.language_models.local.entailment import Entailment
from normas.language_models.local.names import NameTagger
from normas.perception.words import PERSON_NOUNS, QUOTED

_NOUNS = "|".join(sorted(PERSON_NOUNS))
_NOT_A_MODIFIER = (
    "a|an|the|and|or|but|of|to|in|on|at|by|for|from|with|as|that|when|while|which|who|was|is|"
    "were|had|has|his|her|their|my|our|so|if|because|before|after|until|off|up"
)
_DESCRIBED = re.compile(
    rf"\b(?P<article>a|an|the|another|one|his|her|their|my|our) "
    rf"(?P<words>(?:(?!(?:{_NOT_A_MODIFIER})\b)[a-z][a-z-]*,? ){{0,3}}?"
    rf"(?:(?:{_NOUNS}) )?(?P<noun>{_NOUNS}))\b(?!-)",
    re.IGNORECASE,
)
_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_COMMON = re.compile(
    f"{_NOT_A_MODIFIER}|{_NOUNS}|he|she|it|they|we|you|there|this|then|someone|mr|mrs|ms|dr",
    re.IGNORECASE,
)
_SECOND_OPINIONS = 12
_NARRATOR = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Ww]e)\b")
_PRONOUN = re.compile(r"\b(?:he|she|they|someone|somebody|you)\b", re.IGNORECASE)
_SAYS_WHO_IT_IS = re.compile(r"(?:\b(?:is|was|am|as|like|being|became)|I'm) $")


class People:
    """Lists the agents of a story in the order in which it mentions them."""

    def __init__(self, entailment: Entailment) -> None:
        self._entailment = entailment
        self._tagger = NameTagger()

    def answer(self, story: str) -> Answer:
        """Who is in the story?"""
        spans = self._tagger.find(story)
        # The tagger misses about one rare name in twenty, so other capitals get a second opinion.
        others: dict[str, tuple[int, int]] = {}
        tagged = {
            word
            for start, end in _whole_names(story, spans)
            for word in re.findall(r"\w+", story[start:end])
        }
        for found in _WORD.finditer(story):
            word = found[0]
            if word.istitle() and word not in tagged and not _COMMON.fullmatch(word):
                others.setdefault(word, found.span())
        candidates = list(others)[:_SECOND_OPINIONS]
        opinions = self._entailment.answer(
            [(story, f"{w} is the name of a person.") for w in candidates]
        )
        spans += [
            others[word] for word, said in zip(candidates, opinions, strict=True) if said.yes > 0.7
        ]
        return Answer(values=cast_of(story, spans))


def cast_of(story: str, name_spans: list[tuple[int, int]]) -> list[str]:
    """Put together the names that a tagger found and the people who have none."""
    spans = _whole_names(story, name_spans)
    mentions = [*_named(story, spans), *_described(story, spans)]
    narration = re.sub(QUOTED, lambda quote: " " * len(quote[0]), story)
    if narrator := _NARRATOR.search(narration):
        mentions.append((narrator.start(), "I"))
    pronoun = _PRONOUN.search(narration)
    if pronoun and (not mentions or pronoun.start() == 0):
        mentions.append((pronoun.start(), pronoun[0].lower()))
    return list(dict.fromkeys(name for _, name in sorted(mentions)))


def _whole_names(story: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The tagger splits O'Brien and Mary-Jane, and may keep a possessive's letter."""
    joined: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        rest = re.match(r"(?:['\u2019-][A-Z]\w+)*", story[end:])
        end += rest.end() if rest else 0
        if joined and re.fullmatch(r"['\u2019 -]?", story[joined[-1][1] : start]):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _named(story: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, str]]:
    names = [(start, re.sub(r"['\u2019]s?$", "", story[start:end])) for start, end in spans]
    for start, name in names:
        fuller = {other for _, other in names if set(name.split()) < set(other.split())}
        yield start, fuller.pop() if len(fuller) == 1 else name


def _described(story: str, spans: list[tuple[int, int]]) -> Iterator[tuple[int, str]]:
    by_noun: dict[str, str] = {}
    for found in _DESCRIBED.finditer(story):
        article, noun = found["article"].lower(), found["noun"].lower()
        renames = any(
            story[end : found.start()] == ", "
            or story[found.end() : start] in (" ", ", ", " named ", " called ")
            for start, end in spans
        )
        if renames or _SAYS_WHO_IT_IS.search(story[: found.start()]):
            by_noun.setdefault(noun, "")
            continue
        if noun in by_noun and article not in ("a", "an", "another"):
            continue  # "the man" is the old man met before
        opening = {"another": "the other", "my": "my", "our": "our"}.get(article, "the")
        phrase = f"{opening} {found['words'].lower()}"
        by_noun[noun] = phrase
        yield found.start(), phrase
