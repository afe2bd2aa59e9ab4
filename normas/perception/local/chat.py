"""Put claims to a chat model that is small enough to run in this process."""

from dataclasses import replace

from normas.language_models.chat.messages import Message
from normas.perception.chat.backend import Chat
from normas.perception.chat.prompts import scene_text
from normas.perception.questions import Question

_YES_OR_NO = "Statement: {}\nGiven the story, is the statement probably true? Answer Yes or No."


class SmallChat(Chat):
    """A small model that may say "Unclear" says it of nearly everything.

    So that answer is offered only where it means something else than no.
    """

    def message(self, question: Question) -> Message:
        """The question in words."""
        message = super().message(question)
        if question.kind != "claim" or question.open or question.lasts:
            return message
        return replace(message, text=scene_text(question) + _YES_OR_NO.format(question.sentence))
