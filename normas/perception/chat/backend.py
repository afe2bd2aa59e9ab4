"""The back end that puts questions about scenes to a chat model."""

import re

from normas.language_models.chat.backend import ANSWER_ONLY, ChatBackend
from normas.language_models.chat.messages import Completion, Message
from normas.perception.chat.prompts import prompt_text, response_format, scene_text
from normas.perception.chat.replies import read_reply
from normas.perception.questions import Answer, Question

_REPLY_TOKENS = 256


class Chat(ChatBackend[Question]):
    """Asks for JSON and for probabilities, and makes do with plain words."""

    def message(self, question: Question) -> Message:
        """The question in words, with the scene's picture."""
        return Message(
            prompt_text(question),
            _REPLY_TOKENS,
            picture=question.scene.image,
            schema=response_format(question),
            probabilities=question.kind == "claim",
            shared=scene_text(question),
            enough=("yes", "no", "unclear") if question.kind == "claim" else (),
        )

    def read(self, question: Question, completion: Completion) -> Answer:
        """The answer in a reply."""
        return read_reply(question, completion)

    def revision(self, question: Question) -> str:
        """Claims and values are read more strictly than the first release read them."""
        return "" if question.kind == "agents" else ANSWER_ONLY

    def stands(self, question: Question, answer: Answer) -> bool:
        """Whether an answer that the first release cached came from the model's answer."""
        if question.kind == "values":  # it took a whole reply that was not JSON for one value
            texts = [value for value in answer.values if isinstance(value, str)]
            return not re.search(r"[{}]|</think>", "".join(texts))
        return answer.stated or not self.model.may_have_cached_thinking(self.message(question))
