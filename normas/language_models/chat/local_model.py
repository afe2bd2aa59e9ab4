"""A chat model that runs in this process."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import Any, NamedTuple

from normas.errors import NormasError
from normas.language_models import stopping
from normas.language_models.chat.messages import (
    RIVALS,
    Completion,
    Message,
    Token,
    TooLong,
    Unusable,
)
from normas.language_models.chat.settings import ChatSettings
from normas.language_models.chat.thinking import (
    Parts,
    answer_tokens,
    ends_in_thinking,
    mentions_thinking,
    split_thinking,
)
from normas.language_models.local.batches import likeliest_replies
from normas.language_models.local.loading import (
    load_model,
    load_part,
    load_tokenizer,
    model_identity,
)
from normas.language_models.local.prefixes import Prefixes

CHAT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
# Part of every cache key: raise it when a method here changes.
_METHOD = 1
_MARK = "PROMPT"
_SIDE_BY_SIDE, _LONG_REPLY = 32, 256
# Each row has its own copy of the attention cache, which is some 70 kB a token in a 3B model.
_TOKENS_SIDE_BY_SIDE = 64_000


class _Encoded(NamedTuple):
    """A prompt's tokens, the lengths of its shared prefixes, and the room for its reply."""

    ids: list[int]
    cuts: list[int]
    limit: int
    thinks: bool  # the template has opened the thinking


def _is_long_and_likeliest(message: Message) -> bool:
    return message.length > _LONG_REPLY and message.seed is None and not message.probabilities


@lru_cache(maxsize=1)
def _weights(chosen: str, _identity: str) -> Any:
    """Each run of a sweep makes its own chat model, and loading takes longer than answering."""
    return load_model("AutoModelForCausalLM", chosen)


_prefixes = lru_cache(maxsize=1)(Prefixes)


def is_chat_model(name: str) -> bool:
    """Whether a model writes text, by its configuration."""
    kinds = load_part("AutoConfig", name).architectures or ()
    return any(kind.endswith("ForCausalLM") for kind in kinds)


class LocalChatModel:
    """Replies with its likeliest tokens or with drawn ones, or gives the chances of replies.

    Thinking takes minutes on a CPU, so a model that can do without thinks only when asked to.
    """

    concurrency = 1

    def __init__(self, chosen: str | None, settings: ChatSettings) -> None:
        self._chosen, self.settings = chosen or CHAT_MODEL, settings
        self.name = f"local:{model_identity(self._chosen)} (chat; method {_METHOD}{settings.label})"
        extra = dict(settings.extra_body or {})
        self._template_options: dict[str, Any] = {"enable_thinking": settings.asks_for_thinking}
        if settings.asks_for_thinking:
            self._template_options |= {"reasoning_effort": settings.reasoning_effort}
        own = extra.pop("chat_template_kwargs", {})
        if extra or not isinstance(own, dict):
            raise NormasError(
                "a local chat model takes only one extra field, chat_template_kwargs, "
                "which maps the variables of its template to values"
            )
        self._template_options |= own

    def __reduce__(self) -> tuple[Any, ...]:
        return LocalChatModel, (self._chosen, self.settings)  # without the weights

    @cached_property
    def _tokenizer(self) -> Any:
        tokenizer = load_tokenizer(self._chosen)
        if not tokenizer.chat_template:
            raise NormasError(f"{self._chosen} is not a chat model: it has no chat template")
        return tokenizer

    @cached_property
    def _model(self) -> Any:
        return _weights(self._chosen, model_identity(self._chosen))

    @cached_property
    def _prefixes(self) -> Prefixes:
        return _prefixes(self._model)

    @cached_property
    def _can_think(self) -> bool:
        try:
            tokenizer = self._tokenizer
        except NormasError:  # a cache is replayed without its model, and nothing can be asked
            return False
        return mentions_thinking(f"{tokenizer.chat_template} {tokenizer.get_added_vocab()}")

    def may_have_cached_thinking(self, message: Message) -> bool:
        """Whether the model's template or vocabulary has tags for thinking."""
        return self._chosen != CHAT_MODEL and self._can_think

    def batch_size_for(self, message: Message) -> int:
        """Replies are slow, so each is stored at once, unless several are written side by side."""
        return _SIDE_BY_SIDE if _is_long_and_likeliest(message) else 1

    def begin(
        self, messages: Sequence[Message], limits: Sequence[int]
    ) -> list[Callable[[], Completion]]:
        """For each message, what gives its reply. Long ones that begin alike are written now."""
        replies: list[Callable[[], Completion]] = []
        groups = defaultdict(list)
        for place, (message, limit) in enumerate(zip(messages, limits, strict=True)):
            replies.append(partial(self.complete, message, limit))
            with suppress(Unusable):  # `complete` will say why
                if _is_long_and_likeliest(message):
                    prompt = self._encoded(message, limit)
                    groups[tuple(prompt.ids[: prompt.cuts[-1]])].append((place, prompt))
        for group in groups.values():
            while group:
                longest = max(len(prompt.ids) for _, prompt in group)
                size = max(1, _TOKENS_SIDE_BY_SIDE // longest)
                (places, prompts), group = zip(*group[:size], strict=True), group[size:]
                prefix = self._prefixes.cache(prompts[0].ids, prompts[0].cuts)
                ids, rooms = [each.ids for each in prompts], [each.limit for each in prompts]
                written = likeliest_replies(self._model, ids, prefix, rooms, self._ends)
                for place, prompt, reply in zip(places, prompts, written, strict=True):
                    replies[place] = partial(self._completion, prompt, reply, [])
        return replies

    def complete(self, message: Message, limit: int) -> Completion:
        """Reply. For options, the exact chances are given if the model does not think first."""
        prompt = self._encoded(message, limit)
        if not prompt.thinks and (message.options or message.enough):
            output = self._prefixes.read(prompt.ids, prompt.cuts)
            if message.options and (chances := self._chances(output, message.options)):
                return Completion(chances=chances, used=len(prompt.ids))
            if word := self._first_word(output, message.enough):
                return Completion(word.text, [word], used=len(prompt.ids) + 1)
        return self._write(prompt, message)

    def _encoded(self, message: Message, limit: int) -> _Encoded:
        if message.picture:
            raise Unusable("a local chat model reads no pictures")
        before, after = self._tokenizer.apply_chat_template(
            [{"role": "user", "content": _MARK}],
            add_generation_prompt=True,
            tokenize=False,
            **self._template_options,
        ).split(_MARK)
        opening, own = self._ids(before), self._ids(message.text, plain=True)
        ids = opening + own + self._ids(after)
        pairs = zip(own, self._ids(message.shared, plain=True), strict=False)
        shared = list(takewhile(lambda pair: pair[0] == pair[1], pairs))
        window = getattr(self._model.config, "max_position_embeddings", None) or math.inf
        if len(ids) + min(limit, message.length, window / 2) > window:
            raise TooLong("the prompt is longer than the model's window")
        cuts = [len(opening), len(opening) + len(shared)]
        return _Encoded(ids, cuts, int(min(limit, window - len(ids))), ends_in_thinking(after))

    def _first_word(self, prompt: Any, enough: tuple[str, ...]) -> Token | None:
        """The likeliest first token, if it is one of those words or the start of just one."""
        likeliest = prompt.logits[0, -1].float().softmax(-1).topk(RIVALS)
        token = self._token(int(likeliest.indices[0]), likeliest)
        start = token.text.strip().lower()
        words = [word for word in enough if len(start) > 1 and word.startswith(start)]
        return token._replace(text=words[0]) if len(words) == 1 else None

    def _ids(self, text: str, plain: bool = False) -> list[int]:
        """Plain text that spells out a token of the template must not end the user's turn."""
        encode = self._tokenizer.encode
        return list(encode(text, add_special_tokens=False, split_special_tokens=plain))

    def _chances(self, prompt: Any, options: tuple[str, ...]) -> list[float]:
        """That the reply begins with each option, or nothing if it would begin with thinking."""
        import torch

        model, chances = self._model, []
        with torch.inference_mode():
            likeliest = self._tokenizer.decode([int(prompt.logits[0, -1].argmax())])
            if self._can_think and likeliest.lstrip().startswith(("<", "[")):
                return []
            for option in options:
                ids, logits = self._ids(option, plain=True), prompt.logits[0]
                if len(ids) > 1:
                    more = torch.tensor([ids[:-1]], device=model.device)
                    logits = torch.cat(
                        [logits, model(input_ids=more, cache=prompt.cache).logits[0]]
                    )
                    prompt.cache.crop(1 - len(ids))
                # Multiplied in Python: a product may be too small for float32, and Apple's GPUs
                # have nothing wider.
                each = logits.float().softmax(-1)[range(len(ids)), ids]
                chances.append(math.prod(each.tolist()))
        return chances

    def _write(self, prompt: _Encoded, message: Message) -> Completion:
        import torch

        cache, _ = self._prefixes.cache(prompt.ids, prompt.cuts)
        drawn = message.seed is not None
        sampling = {"temperature": 1.0, "top_k": 0, "top_p": 1.0} if drawn else {}
        inputs = torch.tensor([prompt.ids], device=self._model.device)
        likeliest = []

        def note_likeliest(_: Any, scores: Any) -> Any:
            # Keeping all the scores of a long thought would take gigabytes.
            likeliest.append(scores[0].softmax(-1).topk(RIVALS))
            return scores

        with torch.inference_mode(), torch.random.fork_rng():
            torch.manual_seed(message.seed or 0)
            (output,) = self._model.generate(
                inputs,
                attention_mask=torch.ones_like(inputs),
                cache=cache,
                max_new_tokens=prompt.limit,
                do_sample=drawn,
                logits_processor=[note_likeliest] if message.probabilities else [],
                **sampling,
            )
        return self._completion(prompt, output[len(prompt.ids) :].tolist(), likeliest)

    @cached_property
    def _ends(self) -> list[int]:
        ends = self._model.generation_config.eos_token_id or []
        return [ends] if isinstance(ends, int) else list(ends)

    def _completion(self, prompt: _Encoded, written: list[int], likeliest: list[Any]) -> Completion:
        used = len(prompt.ids) + len(written)
        has_ended = bool(written) and written[-1] in self._ends
        if not has_ended and len(written) < prompt.limit:
            if stopping.must_stop():
                raise Unusable(stopping.CAUSE, fatal=True, used=used)
            raise Unusable("the reply repeated itself without end", used=used)
        parts = self._parts(written, prompt.thinks)
        tokens = [self._token(*each) for each in zip(written, likeliest, strict=False)]
        return Completion(
            parts.answer,
            answer_tokens(tokens, parts),
            thought=bool(parts.thinking) or (self._can_think and not parts.answer),
            cut_off=not has_ended,
            used=used,
        )

    def _parts(self, written: list[int], opened: bool) -> Parts:
        """The tags round the thinking may be special tokens, so those go only after the split."""
        thinking, answer = split_thinking(self._tokenizer.decode(written), opened)
        for token in self._tokenizer.added_tokens_decoder.values():
            if token.special:
                answer = answer.replace(token.content, "")
        return Parts(thinking, answer.strip())

    def _token(self, written: int, likeliest: Any) -> Token:
        rivals = [self._tokenizer.decode([rival]) for rival in likeliest.indices.tolist()]
        chances = likeliest.values.tolist()
        return Token(self._tokenizer.decode([written]), list(zip(rivals, chances, strict=True)))
