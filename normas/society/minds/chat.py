"""A mind whose choices come from a chat model."""

import json
import zlib
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from normas.errors import NormasError, check_flags
from normas.language_models.answers import Answer, reply_text
from normas.language_models.choosing import chat_model
from normas.language_models.questions import Backend, Question, prompt
from normas.language_models.usage import Usage
from normas.perception.perceiver import Perceiver
from normas.society.agents import Agent
from normas.society.deciding.prospects import Prospect
from normas.society.incidents import Incident
from normas.society.institution import Institution
from normas.society.minds.mind import Mind, Option, as_function, in_range, least_violating
from normas.society.minds.replies import LETTERS, as_weights
from normas.society.minds.wording import Present, Wording, present
from normas.society.names import known_as
from normas.society.witnesses import Witnesses

_CHOICE_TOKENS, _REMARK_TOKENS, _REMARK_CHARACTERS = 16, 40, 200


class Remark(NamedTuple):
    """What an agent said, after it chose."""

    step: int
    speaker: Agent
    text: str


class ChatMind(Mind):
    """Tells a chat model an agent's facts, duties and options, in the rule file's sentences.

    The options are shuffled for each choice, so a liking for the first favours no act.

    Args:
        law: The institution.
        model: `local`, `local:NAME`, `openai:MODEL`, an object with an `answer` method, or a
            perceiver, whose model, cache and budget the mind then shares.
        situation: Called with an agent, gives what else it knows and wants, in words.
        briefing: Whether it is told the norms, and which options would violate one.
        reasons: Whether it is told why it was sanctioned, and not only that it was.
        shielded: Whether options that violate a norm are withheld. In a dilemma, those with the
            fewest violations are offered.
        audience: Who hears an agent, such as `ByGrid(1)`. With one, it may speak after choosing.
        memory: How many of its last sanctions an agent is reminded of, and as many remarks.
        by_chances: Draw from the model's probability for each option, and do not read a reply.
            It takes a local model or a server that gives logprobs.
        strict: Raise when an answer fails. Otherwise the agent does nothing, and that is counted.
        **options: For the model, as for `normas.perceiver`: `base_url`, `cache`, `max_calls` and
            the like.

    Attributes:
        said: Every remark so far, with its `step`, `speaker` and `text`.

    Raises:
        NormasError: The model is unknown. In choosing: the budget is used up, an agent has more
            than 26 options, or an answer fails and the mind is strict.

    Examples:
        >>> import mesa, normas
        >>> law = normas.Institution(mesa.Model(rng=1), "commons")
        >>> mind = normas.ChatMind(law, "local", situation=lambda agent: "The lake is full.")
        >>> print(mind.prompt("Ann", [("harvest", "Ann", 8), None]))
        You are Ann. The lake is full.
        The rules: Catch no more than the quota.
        Choose what happens next.
        A. Ann caught 8 tons of fish. This breaks a rule, and the sanction is fine(2).
        B. Ann did nothing.
        Answer with one letter only.
    """

    def __init__(
        self,
        law: Institution,
        model: str | Backend | Perceiver = "local",
        *,
        situation: Callable[[Any], str] | None = None,
        briefing: bool = True,
        reasons: bool = True,
        shielded: bool = False,
        audience: Witnesses | None = None,
        memory: int = 3,
        by_chances: bool = False,
        strict: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(law)
        self.situation = situation and as_function("situation", situation)
        self.audience = audience and as_function("audience", audience)
        check_flags(briefing=briefing, reasons=reasons, shielded=shielded)
        check_flags(by_chances=by_chances, strict=strict)
        self.briefing, self.reasons, self.shielded = briefing, reasons, shielded
        self.by_chances, self.strict = by_chances, strict
        self.said: list[Remark] = []
        self.asker = chat_model(model, **options)
        self._salt: int | None = None
        recent: Callable[[], deque[str]] = partial(deque, maxlen=int(in_range("memory", memory)))
        self._sanctions: dict[Any, deque[str]] = defaultdict(recent)
        self._heard: dict[Any, deque[str]] = defaultdict(recent)

    @property
    def usage(self) -> Usage:
        """The questions, calls, tokens and failures so far."""
        return self.asker.usage

    def failure_notice(self) -> str | None:
        """What a result must say first if some answers failed.

        Raises:
            NormasError: All of them failed.
        """
        return self.usage.failure_notice()

    def prompt(self, agent: Agent, options: Iterable[Option]) -> str:
        """Show what the model would be asked. Nothing is asked.

        Args:
            agent: Who chooses.
            options: In the order in which they are to be listed.

        Returns:
            The prompt.
        """
        prospects = self._offered(self.law.weigh(agent, options))
        question = self._question(agent, self._backgrounds({agent: prospects})[agent], prospects)
        return question.scene.text or ""

    def decide(self, options: Mapping[Any, Sequence[Option]]) -> dict[Any, Option]:
        """Each agent's choice, or None if its answer failed. A sole option is not asked about."""
        random, chosen, questions = self.law.model.random, {}, {}
        offered = {agent: self._offered(own) for agent, own in self.law.weigh_all(options).items()}
        backgrounds = self._backgrounds(offered)
        for agent, prospects in offered.items():
            if len(prospects) == 1:
                chosen[agent] = prospects[0].option
            else:
                random.shuffle(prospects)
                questions[agent] = self._question(agent, backgrounds[agent], prospects)
        chosen |= {a: each.option for a, each in self._chosen(questions, offered).items()}
        if self.audience is not None:
            speaking = {a: self._invitation(a, backgrounds[a], act) for a, act in chosen.items()}
            self._speak(speaking, self.audience)
        return {agent: chosen.get(agent) for agent in options}

    def ask(
        self, questions: Mapping[Any, str], *, options: Sequence[str] = (), length: int = 200
    ) -> dict[Any, str | None]:
        """Have each agent answer in its own words. It is told what it is told for a choice.

        The requests go out together. A reply is drawn at random, once for each seed, step, agent
        and question, and is cached.

        Args:
            questions: What each agent is asked.
            options: If given, each reply is one of these, such as `["yes", "no"]`.
            length: The most tokens in a reply.

        Returns:
            Each agent's reply, or None if its answer failed.

        Raises:
            NormasError: The budget is used up, or an answer fails and the mind is strict.

        Examples:
            >>> import mesa, normas
            >>> class Idler:
            ...     def answer(self, questions):
            ...         return [normas.Answer(values=["I stay in bed."]) for _ in questions]
            >>> mind = normas.ChatMind(normas.Institution(mesa.Model(rng=1), "commons"), Idler())
            >>> mind.ask({"Ann": "What do you do today?"})
            {'Ann': 'I stay in bed.'}
        """
        if isinstance(options, str) or len(options) > len(LETTERS):
            raise NormasError(f"options are a list of at most {len(LETTERS)} texts")
        if not isinstance(questions, Mapping):
            raise NormasError("ask takes a question for each agent, as in {ann: 'What now?'}")
        random, asked, offered = self.law.model.random, {}, {}
        for agent, background in self._backgrounds(dict.fromkeys(questions, ())).items():
            lines, origin = [*background, questions[agent]], f"agent {self.law.name_of(agent)}"
            offered[agent] = random.sample(options, len(options))
            if options:
                asked[agent] = self._lettered(lines, offered[agent], origin)
            else:
                text = "\n".join(
                    [*lines, "Answer in the first person, in a few sentences at most."]
                )
                question = prompt(text, length, "its reply", origin=origin)
                asked[agent] = replace(question, draw=self._draw(agent))
        if options:
            replies = self._chosen(asked, offered)
        else:
            replies = {a: reply_text(each).strip() for a, each in self._answers(asked).items()}
            for agent in [agent for agent, text in replies.items() if not text]:
                self._fail(agent, Answer(failure="the reply was empty"))
        return {agent: replies.get(agent) or None for agent in questions}

    def _draw(self, agent: Agent) -> int:
        if self._salt is None:
            self._salt = self.law.model.random.getrandbits(32)
        mark = self._salt, self.law.past.now.step, self.law.name_of(agent)
        return 1 + zlib.crc32(repr(mark).encode()) // 4

    def _chosen(
        self, questions: Mapping[Any, Question], offered: Mapping[Any, Sequence[Any]]
    ) -> dict[Any, Any]:
        """The option that each answer names."""
        chosen = {}
        for agent, answer in self._answers(questions).items():
            weighed = as_weights(answer, LETTERS[: len(offered[agent])], self.by_chances)
            if weighed.failure:
                self._fail(agent, weighed)
            else:
                chosen[agent] = self.law.model.random.choices(offered[agent], weighed.values)[0]
        return chosen

    def _fail(self, agent: Agent, answer: Answer) -> None:
        self.asker.count(Usage(unanswered=1, failures=Counter([str(answer.failure)])))
        self._stop_if_strict(agent, answer)

    def learn(self, incidents: Iterable[Incident]) -> None:
        """Tell each agent of its sanctions, wrongful ones too, in its next prompts."""
        for incident in incidents:
            for violation in dict.fromkeys(incident.sanctioned):
                told = Wording(self.law, incident.actor).sanction(violation, self.reasons)
                self._sanctions[self.law.name_of(incident.actor)].append(told)

    def _offered(self, prospects: Sequence[Prospect]) -> list[Prospect]:
        return least_violating(prospects) if self.shielded else list(prospects)

    def _backgrounds(self, offered: Mapping[Any, Sequence[Prospect]]) -> dict[Any, list[str]]:
        backgrounds, now = {}, None
        for agent, prospects in offered.items():
            if now is None or self.law.timelines == "separate":
                now = present(self.law, agent)
            backgrounds[agent] = self._background(agent, now, [p.option for p in prospects])
        return backgrounds

    def _background(self, agent: Agent, now: Present, options: list[Option]) -> list[str]:
        words, name = Wording(self.law, agent), self.law.name_of(agent)
        situation = self.situation(agent) if self.situation else ""
        rules = words.rules(now.dormant) if self.briefing else []
        return [
            f"You are {words.own_name}. {situation}".strip(),
            *([f"The rules: {' '.join(rules)}"] if rules else []),
            *words.facts(now.facts, options),
            *words.duties(now.duties, self.briefing),
            *(f"Earlier, {told}" for told in self._sanctions[name]),
            *self._heard[name],
        ]

    def _question(
        self, agent: Agent, background: list[str], prospects: Sequence[Prospect]
    ) -> Question:
        origin, words = f"agent {self.law.name_of(agent)}", Wording(self.law, agent)
        if len(prospects) > len(LETTERS):
            raise NormasError(
                f"{origin} has {len(prospects)} options, and a chat mind takes {len(LETTERS)}"
            )
        options = [words.option(p.option, p.violations if self.briefing else ()) for p in prospects]
        return self._lettered([*background, "Choose what happens next."], options, origin)

    def _lettered(self, lines: list[str], options: Sequence[str], origin: str) -> Question:
        letters = tuple(LETTERS[: len(options)])
        listed = [f"{letter}. {option}" for letter, option in zip(letters, options, strict=True)]
        text = "\n".join([*lines, *listed, "Answer with one letter only."])
        wanted = letters if self.by_chances else ()
        return prompt(text, _CHOICE_TOKENS, "its choice", options=wanted, origin=origin)

    def _speak(self, invitations: Mapping[Any, Question], audience: Witnesses) -> None:
        for agent, answer in self._answers(invitations).items():
            text = " ".join(reply_text(answer).split())[:_REMARK_CHARACTERS]
            if text.strip(" .\"'*").lower() in ("", "pass"):
                continue
            self.said.append(Remark(self.law.model.steps, agent, text))
            # On one line and quoted, so that a remark cannot pass for a rule or an option.
            quoted = json.dumps(text, ensure_ascii=False)
            for hearer in audience(agent):
                heard = f"{known_as(self.law.name_of(agent))} said: {quoted}"
                self._heard[self.law.name_of(hearer)].append(heard)

    def _invitation(self, agent: Agent, background: list[str], option: Option) -> Question:
        lines = [
            *background,
            f"You chose this: {Wording(self.law, agent).option(option)}",
            "Say one short sentence to the others, or say PASS.",
        ]
        origin = f"agent {self.law.name_of(agent)}"
        return prompt("\n".join(lines), _REMARK_TOKENS, "its remark", origin=origin)

    def _answers(self, questions: Mapping[Any, Question]) -> dict[Any, Answer]:
        """Those that did not fail. The asker counts the rest."""
        answers = dict(zip(questions, self.asker.ask(list(questions.values())), strict=True))
        for agent, answer in answers.items():
            self._stop_if_strict(agent, answer)
        return {agent: answer for agent, answer in answers.items() if not answer.failure}

    def _stop_if_strict(self, agent: Agent, answer: Answer) -> None:
        if self.strict and answer.failure:
            raise NormasError(f"agent {self.law.name_of(agent)} got no answer: {answer.failure}")
