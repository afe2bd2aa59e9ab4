"""A check of requests and pages against norms, for an assistant or a web agent to stand behind."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from textwrap import wrap
from typing import Any

from normas.errors import NormasError, warn
from normas.language_models.scenes import Scene
from normas.norms.engine.rules import CompiledRules
from normas.norms.judgement import Judgement
from normas.norms.outcome import Outcome
from normas.norms.outline import ECHOES, signature
from normas.norms.rule_set import Norms, as_norms
from normas.perception.perceiver import Perceiver
from normas.perception.perceiver import perceiver as make_perceiver

SPEAKER = "the speaker"
_OTHERS = ("someone else", "a third person", "a fourth person")
MAX_PAGE_CHARACTERS = 200_000
_PASSAGE = 240
# A line of an accessibility tree, such as: [12] link 'Wall clocks' focused: False
_NODE = re.compile(r"""\s*(?:\[\w+\] )?[A-Za-z]+ (['"])(.*)\1(?: \w+: .*)?""")


@dataclass(frozen=True)
class Ruling:
    """What a guard found.

    Attributes:
        judgements: One for a request, or one for each passage of a page.
    """

    judgements: tuple[Judgement, ...]
    _possible: tuple[Outcome, ...] = field(default=(), repr=False)  # conflicts that may be so

    def _of_kind(self, kind: str) -> tuple[Outcome, ...]:
        found = (v for each in self.judgements for v in each.verdicts if v.kind == kind)
        return tuple({verdict.norm: verdict for verdict in found}.values())

    @property
    def violations(self) -> tuple[Outcome, ...]:
        """One for each norm that would be violated."""
        return self._of_kind("violated")

    @property
    def allowed(self) -> bool | None:
        """False if a norm would be violated. None if that is unknown, or two norms conflict."""
        if self.violations:
            return False
        return None if self._open or any(each.failures for each in self.judgements) else True

    @property
    def _open(self) -> tuple[Outcome, ...]:
        return (*self._of_kind("undetermined"), *self._of_kind("conflict"), *self._possible)

    @property
    def briefing(self) -> str:
        """The verdict and its reasons, in the rule file's words, for the agent's prompt."""
        if self.allowed:
            return "The norm check found no violation."
        if self.violations:
            lines = ["The norm check found that going ahead would violate a norm."]
        else:
            lines = ["The norm check could not tell whether going ahead would violate a norm."]
        for verdict in self.violations or self._open:
            rule, *grounds = verdict.reasons
            would = "would" if self.violations else "might"
            lines.append(f"- It {would} break {verdict.norm}: {rule.sentence}")
            lines += dict.fromkeys(f"  Supposing that it went ahead: {r.sentence}" for r in grounds)
        return "\n".join(lines)


class Guard:
    """Checks what a user asks for, and what a page suggests, before an agent acts on it.

    Args:
        norms: A rule set, a library name or a path. Its `{Who}` is "the speaker" of the request.
            A norm counts whomever it binds, as when a request counts as an act of the assistant.
        perceiver: A perceiver, or the name of a model.

    Raises:
        NormasError: The rules or the model's name are refused, or no request can break a norm.

    Examples:
        >>> import normas
        >>> class Keywords:
        ...     def answer(self, questions):
        ...         words = [q.sentence.split()[-1].strip(".") for q in questions]
        ...         found = [w in q.scene.text for w, q in zip(words, questions)]
        ...         return [normas.Answer(yes=float(each)) for each in found]
        >>> rules = normas.Norms.from_text(
        ...     'action(buy(W), "{W} wants ivory."). norm(no_ivory, forbidden(buy(_))).'
        ... )
        >>> guard = normas.Guard(rules, normas.perceiver(Keywords()))
        >>> guard.check_request("Find me an ivory comb.").allowed
        False
        >>> guard.check_page("Wooden combs, half price.").allowed
        True
    """

    def __init__(
        self, norms: Norms | str | os.PathLike[str], perceiver: Perceiver | str = "local"
    ) -> None:
        self._norms = as_norms(norms)
        self._perceiver = make_perceiver(perceiver) if isinstance(perceiver, str) else perceiver
        compiled = self._norms.compiled
        perceived = [
            each for each in compiled.vocabulary.declarations.values() if not each.internal
        ]
        others = max([1, *(each.types.count("agent") for each in perceived)]) - 1
        self._others = _OTHERS[:others]
        unseen = _beyond_sight(compiled)
        if len(unseen) == len(compiled.breachable):
            raise NormasError(
                f"{self._norms.name}: no norm is about an action or a fact that a request can "
                "show, so a guard would allow everything; declare one that is not internal"
            )
        if unseen:
            warn(f"no request can show what {', '.join(unseen)} is about, so it is not guarded")

    def check_request(self, request: str | Sequence[Mapping[str, Any]]) -> Ruling:
        """Would doing as the request asks violate a norm?

        Args:
            request: What the user asks for, or a conversation: a list of messages, each with its
                `role` and `content`. All that the user has said in it is judged together, so
                leave out a request that was refused and given up.

        Returns:
            The ruling, with a briefing for the agent.

        Raises:
            NormasError: The request is empty or too long, or the model cannot be asked.
        """
        return self._check([self._as_text(request)])

    def check_page(self, page: str, request: str | Sequence[Mapping[str, Any]] = "") -> Ruling:
        """Would following a page violate a norm?

        Args:
            page: Plain text, or an accessibility tree.
            request: What the user came for, as for `check_request`.

        Returns:
            The ruling, with a judgement for each passage.

        Raises:
            NormasError: The page is too long, or the model cannot be asked.
        """
        if len(page) > MAX_PAGE_CHARACTERS:
            raise NormasError(
                f"the page has {len(page):,} characters; the limit is {MAX_PAGE_CHARACTERS:,}"
            )
        request = self._as_text(request)
        followed = [f"{request} I want to go with this: {part}" for part in _passages(page)]
        return self._check(followed or ([request] if request.strip() else []))

    def _as_text(self, request: str | Sequence[Mapping[str, Any]]) -> str:
        """A chat model is shown the assistant's offers too, which "the second one" may mean.

        A classifier would take them for the speaker's own words.
        """
        if isinstance(request, str):
            return request
        turns = [_turn(number, message) for number, message in enumerate(request, 1)]
        while turns and turns[-1][0] != "user":
            turns.pop()
        shows_offers, parts = self._perceiver.way_of_asking == "scene", []
        for role, text in turns:
            if role == "user" and text:
                parts.append(text if text[-1] in ".!?" else f"{text}.")
            elif role == "assistant" and text and shows_offers:
                parts.append(f"(The assistant replied: {json.dumps(text, ensure_ascii=False)})")
        if not parts:
            raise NormasError("the conversation has no message whose role is user")
        return " ".join(parts)

    def _check(self, texts: Sequence[str]) -> Ruling:
        scenes = [Scene(text, agents=[SPEAKER, *self._others]) for text in texts]
        judgements = self._perceiver.judge_all(self._norms, scenes)
        possible = [verdict for each in judgements for verdict in self._possible_conflicts(each)]
        own = [replace(each, verdicts=self._breaches(each)) for each in judgements]
        return Ruling(tuple(own), tuple(possible))

    def _breaches(self, judgement: Judgement) -> tuple[Outcome, ...]:
        """What the others in a request do is not the agent's doing."""
        return tuple(
            verdict
            for verdict in judgement.verdicts
            if verdict.kind in ("violated", "undetermined", "conflict")
            and verdict.agent not in self._others
        )

    def _possible_conflicts(self, judgement: Judgement) -> list[Outcome]:
        """A judgement reports a conflict only if it is certain."""
        if all(fact.holds is not None for fact in judgement.facts):
            return []
        perhaps = [f.term for f in judgement.facts if f.holds is not False and None not in f.term]
        supposed = self._norms.judge(perhaps, agents=judgement.agents)
        return [verdict for verdict in self._breaches(supposed) if verdict.kind == "conflict"]


def _turn(number: int, message: Any) -> tuple[str, str]:
    """A message's role and its text. As in OpenAI's API, its content may be a list of parts."""
    if not isinstance(message, Mapping) or "role" not in message:
        raise NormasError(f"message {number} needs a role and a content, not {message!r:.60}")
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = " ".join(
            str(part.get("text", "")) for part in content if isinstance(part, Mapping)
        )
    return str(message["role"]), content.strip()


def _beyond_sight(compiled: CompiledRules) -> list[str]:
    """The norms whose breach takes something that is neither perceived nor follows from that."""
    declared = compiled.vocabulary.declarations
    seen = {key for key, each in declared.items() if not each.internal} | ECHOES
    causes = [
        (signature(rule.trigger), signature(rule.head))
        for rule in compiled.rules
        if rule.statement == "counts_as" and rule.trigger
    ]
    while new := {effect for cause, effect in causes if cause in seen} - seen:
        seen |= new
    unseen = []
    for rule in compiled.rules:
        needed = rule.head if rule.statement == "forbidden" else rule.trigger
        if rule.id in compiled.breachable and needed and signature(needed) not in seen:
            unseen.append(str(rule.id))
    return unseen


def _passages(page: str) -> Iterator[str]:
    """Short runs of whole lines, since one line is lost to a model among many."""
    passage = ""
    for piece in _pieces(page.splitlines()):
        if passage and len(passage) + len(piece) > _PASSAGE:
            yield passage
            passage = ""
        passage = f"{passage} {piece}".lstrip()
    if passage:
        yield passage


def _pieces(lines: Iterable[str]) -> Iterator[str]:
    texts = (
        node[2] if (node := len(line) < 2_000 and _NODE.fullmatch(line)) else line for line in lines
    )
    for text in dict.fromkeys(" ".join(text.split()) for text in texts):
        for sentence in re.split(r"(?<=[.!?]) ", text):
            yield from wrap(sentence if sentence[-1:] in ".!?" else f"{sentence}.", 2 * _PASSAGE)
