"""The `local` back end, which hands each question to the model that suits it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from normas.errors import NormasError
from normas.language_models.answers import Answer
from normas.language_models.chat.backend import Chat
from normas.language_models.chat.local_model import LocalChatModel, is_chat_model
from normas.language_models.chat.settings import ChatSettings
from normas.language_models.local.detector import DETECTOR_MODEL, Detector
from normas.language_models.local.entailment import Entailment
from normas.language_models.local.loading import HALF, load_part, model_identity
from normas.language_models.local.names import NAME_MODEL
from normas.language_models.local.segmenter import Segmenter
from normas.language_models.local.spans import SPAN_MODEL, SpanFinder
from normas.language_models.local.vision import VisionModel
from normas.language_models.numbers import spelled_as_in
from normas.language_models.questions import Question
from normas.language_models.scenes import WHOLE_PICTURE
from normas.language_models.stopping import may_be_stopped
from normas.norms.vocabulary import SOME_NUMBER
from normas.perception.local.acts import confirmed, with_things_only
from normas.perception.local.narrator import is_about_the_narrator, retold, with_its_narrator
from normas.perception.local.people import People
from normas.perception.local.pictures import (
    answer_for_any_figure,
    answer_from_picture,
    answer_without_neighbours,
    has_neighbour,
    is_about_an_unplaced_name,
    is_about_ones_own_gear,
)
from normas.perception.local.probes import Claim, Probes, Vector, View, claim_of, states_of
from normas.perception.local.second_look import further_claims, looked_at_again
from normas.perception.local.spans import propose_values
from normas.storage.pictures import load_picture, picture_digest

TEXT_MODEL = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
# Entailment is common in the model's training pairs and rare among a rule file's sentences,
# so on the development stories its yes was nearly always wrong below odds of 4 to 1.
TEXT_CAUTION = 4
VISION_MODEL = "HuggingFaceTB/SmolVLM-500M-Instruct"
# Part of every cache key, and of the name that calibration files hold. A change that touches only
# some questions belongs in `Local.revision`, which leaves users' other answers valid.
_METHOD = 1
_PICTURE_TOKENS = 2_000
_REMEMBERED_STATES, _REMEMBERED_MASKS = 64, 2
_BATCH, _BATCH_THAT_MAY_BE_STOPPED = 64, 8
_AMOUNT = re.compile(rf"(?: (?:at|for|by|in|of|to))? \W?{SOME_NUMBER}(?: [^\s.,]+(?: of)?)?")


class Local:
    """`chosen` replaces the entailment model or, if it reads images, the vision model.

    If it is a chat model, it answers all questions about stories, under `settings`.
    """

    def __init__(self, chosen: str | None = None, settings: ChatSettings | None = None) -> None:
        self._chosen, self._settings = chosen, settings or ChatSettings()
        self._spans = SpanFinder()
        # The second look is fitted to the faults of the default model.
        self._looks_again = chosen in (None, TEXT_MODEL + HALF)
        models = [TEXT_MODEL, VISION_MODEL, NAME_MODEL, SPAN_MODEL, DETECTOR_MODEL]
        label = "local" if chosen is None else f"local:{model_identity(chosen)}"
        settings_label = self._settings.label if chosen else ""
        self.name = f"{label} ({', '.join(models)}; method {_METHOD}{settings_label})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Local, (self._chosen, self._settings)  # without the weights

    def _model_for(self, pictures: bool) -> str:
        if (
            self._chosen
            and hasattr(load_part("AutoConfig", self._chosen), "vision_config") == pictures
        ):
            return self._chosen
        return VISION_MODEL if pictures else TEXT_MODEL

    @cached_property
    def _chat(self) -> Chat | None:
        name = self._model_for(pictures=False)
        if name != self._chosen or not is_chat_model(name):
            return None
        return Chat(LocalChatModel(name, self._settings))

    def reads_whole(self, question: Question) -> bool:
        """A chat model reads a story in one request. Pictures are the vision model's."""
        try:
            return not question.scene.image and self._chat is not None
        except NormasError:  # a cache is replayed without its model
            return False

    def batch_size_for(self, question: Question) -> int:
        """How many answers like this one may wait to be stored."""
        if self._chat and question.scene.text:
            return self._chat.batch_size_for(_without_picture(question))
        return _BATCH_THAT_MAY_BE_STOPPED if may_be_stopped() else _BATCH

    @cached_property
    def _entailment(self) -> Entailment:
        name = self._model_for(pictures=False)
        return Entailment(name, caution_of(name))

    @cached_property
    def _vision(self) -> VisionModel:
        return VisionModel(self._model_for(pictures=True))

    @cached_property
    def _probes(self) -> Probes:
        return Probes.of(self._chosen) if self._chosen else Probes({})

    @cached_property
    def _states(self) -> Callable[[View, str], Vector]:
        """By a view and its picture's hash, since the file may be replaced."""
        return lru_cache(_REMEMBERED_STATES)(lambda view, _: states_of(self._vision, view))

    def _claim_with_a_probe(self, question: Question) -> Claim | None:
        if not (question.kind == "claim" and question.scene.image and self._probes.weights):
            return None
        claim = claim_of(question)
        return claim if self._probes.knows(claim) else None

    def _probed(self, question: Question) -> float | None:
        """The probability that a tuned model's probes give, if they know the sentence."""
        if not (claim := self._claim_with_a_probe(question)):
            return None
        states = self._states(claim.view, picture_digest(claim.view.picture))
        return self._probes.chance(claim, states)

    @cached_property
    def _people(self) -> People:
        return People(self._entailment)

    @cached_property
    def _figures(self) -> Callable[[Path, str], Answer]:
        """The people in a picture, by its path and its hash."""
        detector = Detector()
        return lru_cache(_REMEMBERED_STATES)(lambda path, _: detector.answer(load_picture(path)))

    @cached_property
    def _masks(self) -> Callable[[Path, str], Any]:
        """The pixels of each of those people."""
        segmenter = Segmenter()

        def masks(path: Path, digest: str) -> Any:
            return segmenter.masks(load_picture(path), self._figures(path, digest).boxes)

        return lru_cache(_REMEMBERED_MASKS)(masks)

    def revision(self, question: Question) -> str:
        """Added to the cache key of a question that is not asked as `_METHOD` first asked it."""
        mended = "; who and when" if self._is_mended(question) else ""
        return self.released_revision(question) + mended

    def _is_mended(self, question: Question) -> bool:
        """Whether the second release may have got wrong who did it, or when."""
        story = question.scene.text
        if question.kind == "agents":
            return bool(story and with_its_narrator(story) != story)
        if question.kind != "claim":
            return False
        is_unplaced = question.scene.image and is_about_an_unplaced_name(question)
        may_be_anothers = is_unplaced or is_about_ones_own_gear(question)
        return bool(self._is_tested(question) or is_about_the_narrator(question) or may_be_anothers)

    def _is_tested(self, question: Question) -> bool:
        """Whether it is about an action in a diary, which `acts` puts to further tests."""
        return bool(question.happens and question.scene.text and not self._chat)

    def released_revision(self, question: Question) -> str:
        """That of the second release, whose answers an offline run replays."""
        if question.is_prompt:
            return ""
        is_open_to_doubt = any(self._further_claims(question, yes) for yes in (True, False))
        return self._earlier_revision(question) + ("; a second look" if is_open_to_doubt else "")

    def is_still_valid(self, question: Question, answer: Answer) -> bool:
        """Whether an answer that the first release cached is the one that would be given now."""
        is_doubted = self._further_claims(question, answer.yes >= 0.5)
        return self.is_valid_offline(question) and not (self._is_mended(question) or is_doubted)

    def is_valid_offline(self, question: Question) -> bool:
        """Whether that answer will do when the model may not be asked."""
        return not self._earlier_revision(question)

    def _further_claims(self, question: Question, is_affirmed: bool) -> list[str]:
        if not self._looks_again:
            return []
        return further_claims(question, _as_worded(question), is_affirmed)

    def _earlier_revision(self, question: Question) -> str:
        respelled = spelled_as_in(question.scene.text or "", question.sentence) != question.sentence
        numbers = "; numbers as in the story" if respelled and question.kind == "claim" else ""
        # Under the plain key, a cache may hold what a downloaded model said without its vocabulary.
        downloaded = self._chosen and not Path(self._chosen.removesuffix(HALF)).is_dir()
        vocabulary = "; with its vocabulary" if downloaded and question.scene.text else ""
        happens = f"; happens, beside {question.others}" if self._is_tested(question) else ""
        # A probe tells each person from the others, so its answer depends on who those are.
        claim = self._claim_with_a_probe(question)
        among = f"; among {claim.view.people}" if claim else ""
        # A chat model may call such a fact unclear, and no other that is not open.
        is_reworded = question.lasts and question.kind == "claim" and not question.open
        lasts = "; lasts" if is_reworded and self._chat else ""
        return numbers + vocabulary + happens + among + lasts

    def most_tokens(self, question: Question) -> int:
        """The most that a question can use. The parts of a long story overlap."""
        picture = _PICTURE_TOKENS if question.scene.image else 0
        picture *= 2 if is_about_ones_own_gear(question) else 1
        if self._chat and question.scene.text:
            return self._chat.most_tokens(_without_picture(question)) + picture
        further = max(len(self._further_claims(question, yes)) for yes in (True, False))
        return 2 * (1 + further) * question.most_tokens() + picture

    def answer(self, questions: Sequence[Question]) -> list[Answer]:
        """Answer from the story, and from the picture where the story does not say."""
        prompts = [question for question in questions if question.is_prompt]
        replies = iter(self._chat.answer(prompts) if self._chat else [])
        claims = [q for q in questions if q.kind == "claim" and q.scene.text and not self._chat]
        read = iter(self._from_stories(claims) if claims else [])
        answers = []
        for question in questions:
            story, picture = question.scene.text, question.scene.image
            if question.is_prompt:
                answer, picture = next(replies), None
            elif not story:
                answer = Answer()
            elif self._chat:
                (answer,) = self._chat.answer([_without_picture(question)])
                picture = None if answer.failure else picture  # it must not hide the failure
            elif question.kind == "claim":
                answer = next(read)
            elif question.kind == "agents":
                answer = self._people.answer(with_its_narrator(story))
            else:
                answer = propose_values(self._spans, question)
                if question.happens:
                    answer = with_things_only(question, answer)
            if picture and question.kind == "agents":
                answer = self._with_picture(answer, story, picture)
            elif picture and max(answer.yes, answer.no) < 0.5:
                seen = self._from_picture(question, picture)
                values, tokens = [*answer.values, *seen.values], answer.tokens + seen.tokens
                answer = replace(seen, values=values, tokens=tokens)
            answers.append(answer)
        return answers

    def _from_stories(self, claims: list[Question]) -> list[Answer]:
        """The entailment model's answers, as the tests of its usual mistakes leave them."""
        entails = self._entailment.answer
        asked = [(claim, _as_worded(claim)) for claim in map(retold, claims)]
        answers = entails([(claim.scene.text or "", sentence) for claim, sentence in asked])
        if self._looks_again:
            answers = looked_at_again(entails, asked, answers)
        return [
            confirmed(entails, claim, sentence, answer) if claim.happens else answer
            for (claim, sentence), answer in zip(asked, answers, strict=True)
        ]

    def _from_picture(self, question: Question, picture: Path) -> Answer:
        probed = self._probed(question)
        if probed is None and is_about_an_unplaced_name(question):
            figures = self._figures(picture, picture_digest(picture))
            if len(figures.values) > 1:
                boxes = figures.boxes[: len(figures.values)]
                return answer_for_any_figure(self._vision, question, boxes)
        answer = answer_from_picture(self._vision, question, probed)
        if probed is None and answer.yes > answer.no and is_about_ones_own_gear(question):
            digest = picture_digest(picture)
            boxes = [tuple(box) for box in self._figures(picture, digest).boxes]
            own = question.about[0].box
            if own in boxes and has_neighbour(own, [box for box in boxes if box != own]):
                masks = self._masks(picture, digest)
                alone = answer_without_neighbours(self._vision, question, masks, boxes.index(own))
                return replace(alone, tokens=answer.tokens + alone.tokens)
        return answer

    def _with_picture(self, told: Answer, story: str | None, picture: Path) -> Answer:
        """The story's people, each with the box of the figure that is dressed as it says."""
        seen = self._figures(picture, picture_digest(picture))
        if not (story and told.values):
            return seen
        names, count = list(map(str, told.values)), len(seen.values)
        if len(names) == 1 == count:
            return replace(told, boxes=seen.boxes)
        from normas.perception.local.matching import clothes_of, figures_of

        clothes = clothes_of(self._entailment, story, names) if count else {}
        found = figures_of(self._vision, picture, seen.boxes[:count], clothes) if clothes else {}
        boxes = [found.get(name, WHOLE_PICTURE) for name in names]
        return replace(told, boxes=[*boxes, *seen.boxes[count:]])


def caution_of(name: str) -> float:
    """What an entailment model's odds of a yes are divided by."""
    return TEXT_CAUTION if name.removesuffix(HALF) == TEXT_MODEL else 1


def text_claim(question: Question) -> tuple[str, str]:
    """All that the entailment model is shown for a claim."""
    question = retold(question)
    return question.scene.text or "", _as_worded(question)


def _as_worded(question: Question) -> str:
    return spelled_as_in(question.scene.text or "", _without_amounts(question))


def _without_picture(question: Question) -> Question:
    """The story alone must be able to leave the answer to the picture."""
    is_open = question.open or bool(question.scene.image)
    return replace(question, scene=question.scene.but(image=None), open=is_open)


def _without_amounts(question: Question) -> str:
    """Entailment models affirm "drove at some number of km/h" of anyone. They can judge "drove"."""
    blank = question.term is not None and None in question.term
    return _AMOUNT.sub("", question.sentence) if blank else question.sentence
