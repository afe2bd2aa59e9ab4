"""Look again at a claim of a kind that entailment models often get wrong."""

from collections.abc import Sequence
from dataclasses import replace

from normas.language_models.answers import Answer
from normas.language_models.questions import Question
from normas.perception.local.acts import Entails
from normas.perception.local.alternatives import alternatives
from normas.perception.local.places import checks, is_elsewhere


def further_claims(question: Question, sentence: str, is_affirmed: bool) -> list[str]:
    """After a yes, the checks of the act's place. After a no, the sentence's alternatives."""
    story = question.scene.text
    if question.kind != "claim" or not story or question.term is None:
        return []
    subject = question.about[0].phrase if question.about else ""
    listed = alternatives(sentence, subject)
    if is_affirmed:
        return [] if listed else checks(story, sentence, subject)
    return listed


def looked_at_again(
    entails: Entails, claims: Sequence[tuple[Question, str]], answers: Sequence[Answer]
) -> list[Answer]:
    """The answers to some questions and their sentences, as their `further_claims` leave them."""
    further = [
        [] if answer.failure else further_claims(*claim, answer.yes >= 0.5)
        for claim, answer in zip(claims, answers, strict=True)
    ]
    stories = [question.scene.text or "" for question, _ in claims]
    pairs = [(story, each) for story, own in zip(stories, further, strict=True) for each in own]
    read = iter(entails(pairs))
    return [
        _revised(answer, [next(read) for _ in own]) if own else answer
        for answer, own in zip(answers, further, strict=True)
    ]


def _revised(answer: Answer, further: list[Answer]) -> Answer:
    answer = replace(answer, tokens=answer.tokens + sum(each.tokens for each in further))
    chances = [each.yes for each in further]
    if answer.yes >= 0.5:
        return replace(answer, yes=chances[0]) if is_elsewhere(*chances) else answer
    yes = max(answer.yes, *chances)
    return replace(answer, yes=yes, no=min(answer.no, 1 - yes))
