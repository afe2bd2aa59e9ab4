"""The perceiver: a back end, and the loop in which logic decides what it is asked."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from normas.errors import FailedAnswers, NormasError, suggestion, warn
from normas.language_models.answers import Answer
from normas.language_models.asker import Asker
from normas.language_models.budget import Budget
from normas.language_models.choosing import ModelOptions
from normas.language_models.questions import Backend, Question, prompt
from normas.language_models.scenes import Scene
from normas.language_models.usage import Usage
from normas.norms.engine.rules import CompiledRules, goal_texts
from normas.norms.entries import Background, Entry, Memory
from normas.norms.judgement import Judgement
from normas.norms.rule_set import Norms
from normas.norms.vocabulary import TermLike
from normas.perception.calibration import Calibration
from normas.perception.dialogue import conduct, together
from normas.perception.diaries.entry import read_entry
from normas.perception.escalation import Cascade
from normas.perception.inquiry import Inquiry
from normas.perception.oracles import Oracle
from normas.perception.reading import Reader
from normas.perception.shortlist import Embedder, shortlists
from normas.perception.table import Table
from normas.perception.whole_scene.reply import NOTHING_SHOWN
from normas.prolog.terms import Term
from normas.storage.pictures import picture_digest

_SCENES_AT_ONCE = 256
_MODELS = "local, local:NAME, openai:MODEL, oracle, noisy:miss=P,false_alarm=P or table:FILE"


@dataclass(frozen=True)
class Preview:
    """What judging would ask. Each answer decides the next question, so there are two counts.

    Attributes:
        cached: The questions that have an answer already.
        new_if_all_no: The new ones, if each is answered with no.
        new_if_all_unsure: The new ones, if no answer settles anything.
    """

    cached: int
    new_if_all_no: int
    new_if_all_unsure: int

    def __str__(self) -> str:
        return (
            f"{self.cached:,} questions are cached. New ones: {self.new_if_all_no:,} if every "
            f"answer is no, and {self.new_if_all_unsure:,} if none settles anything."
        )


class Perceiver:
    """Reads scenes and judges them. Get one from `normas.perceiver`.

    Examples:
        >>> import normas
        >>> norms, oracle = normas.load("everyday"), normas.perceiver("oracle", record=True)
        >>> scene = normas.Scene("Ann overslept.", facts=["arrive_late(Ann)"])
        >>> oracle.preview(norms, [scene]).cached
        0
        >>> oracle.judge(norms, scene).violations
        (<violated be_on_time arrive_late('Ann')>,)
        >>> len(oracle.judge_all(norms, [scene, scene]))
        2
        >>> oracle.save_table("answers.json")
    """

    def __init__(
        self, asker: Asker, reader: Reader, ask: str | None, shortlist: int | None, record: bool
    ) -> None:
        self.asker, self.reader, self.ask, self._shortlist = asker, reader, ask, shortlist
        self.made_from: dict[str, Any] = {}  # the arguments that its answers depend on
        self._embedder = Asker(Embedder(), asker.cache, asker.offline)
        self._table = Table(model=asker.name, sees_truth=asker.sees_truth) if record else None

    def inquiry(self, compiled: CompiledRules, **options: Any) -> Inquiry:
        """How this perceiver reads scenes under some rules. The options are those of `Inquiry`."""
        if self.ask == "each":
            return Inquiry(compiled, self.reader, **options)
        cascade = self.asker if isinstance(self.asker, Cascade) else None
        return Inquiry(compiled, self.reader, self.reads_whole, cascade, **options)

    def reads_whole(self, question: Question) -> bool:
        """Whether the scene of this request is read in one."""
        is_own = not (hasattr(self.asker.backend, "reads_whole") or self.asker.sees_truth)
        if self.ask == "scene" and is_own:
            return True  # it stands in for a chat model
        return self.ask != "each" and self.asker.reads_whole(question)

    @property
    def way_of_asking(self) -> str:
        """How a story is read: `scene` or `each`."""
        return "scene" if self.reads_whole(prompt("A story.", 1)) else "each"

    @property
    def name(self) -> str:
        """The model, with the settings that its answers depend on."""
        return self.asker.name

    @property
    def usage(self) -> Usage:
        """The questions, calls, tokens and failures so far."""
        return self.asker.usage

    def judge(
        self, norms: Norms, scene: Scene | str, *, show: Sequence[TermLike] = ()
    ) -> Judgement:
        """Read a scene, and judge it.

        Args:
            norms: The rule set.
            scene: A `Scene`, or a story.
            show: Conditions whose solutions are wanted too.

        Returns:
            The verdicts, with the facts that were read. An answer that failed leaves its fact
            unknown.

        Raises:
            NormasError: The scene's own terms or picture are wrong, or the model cannot be asked.
        """
        return self.judge_all(norms, [scene], show=show)[0]

    def judge_all(
        self,
        norms: Norms,
        scenes: Iterable[Scene | str],
        *,
        show: Sequence[TermLike] = (),
        first_only: bool = False,
    ) -> list[Judgement]:
        """Judge many scenes. That is quicker than one by one, since their questions are batched.

        Args:
            norms: The rule set.
            scenes: Each is a `Scene` or a story.
            show: Conditions whose solutions are wanted too.
            first_only: Look only for the violations of each scene's first agent.

        Returns:
            A judgement for each scene.

        Raises:
            NormasError: A scene's own terms or picture are wrong, or the model cannot be asked.
        """
        return self._run(self.answers_to, norms, scenes, show, first_only)

    def follow(
        self,
        pictures: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        story: str | None = None,
        agents: Iterable[Any] = (),
    ) -> list[Scene]:
        """Make a scene of each frame of a story in pictures, for `Monitor.read`.

        Args:
            pictures: A strip, which is cut into its panels, a folder of frames, or their paths.
            story: A text that says what its people wear. They then go by its names.
            agents: Phrases such as "the person in red", for every frame. Nobody is then sought.

        Returns:
            The scenes in order. A person has the same name in all of them, and a box in each.

        Raises:
            NormasError: A picture cannot be read, or there are too many.

        Examples:
            >>> from PIL import Image
            >>> strip = Image.new("RGB", (90, 40), "white")
            >>> for left in (5, 50):
            ...     strip.paste("grey", (left, 5, left + 35, 35))
            >>> strip.save("strip.png")
            >>> [scene.id for scene in perceiver().follow("strip.png", agents=["the walker"])]
            ['frame 1', 'frame 2']
        """
        from normas.perception.frames.following import follow
        from normas.perception.frames.panels import frame_scenes

        frames = frame_scenes(pictures, agents)
        if self.reads_whole(Question("reply", frames[0])):  # it tells them apart as it reads
            return [frame.but(extra={"who is who": story}) for frame in frames]
        return frames if frames[0].agents else conduct(follow(frames, story), self.answers_to)

    def read_entry(
        self,
        compiled: CompiledRules,
        scenes: Sequence[Scene | str],
        events: Sequence[Term],
        background: Background,
    ) -> tuple[Entry, Memory]:
        """Read the scenes of one step, for `Monitor.read`. It warns of answers that failed."""
        listed = [Scene(scene) if not isinstance(scene, Scene) else scene for scene in scenes]
        reading = read_entry(self.inquiry(compiled), listed, events, background)
        entry, memory = conduct(reading, self.answers_to)
        if entry.failures:
            warn(
                f"step {entry.step}: {len(entry.failures):,} of {entry.questions:,} answers "
                f"failed, and what they asked is unknown. First cause: {entry.failures[0]}",
                FailedAnswers,
            )
        return entry, memory

    def preview(
        self,
        norms: Norms,
        scenes: Iterable[Scene | str],
        *,
        show: Sequence[TermLike] = (),
        first_only: bool = False,
    ) -> Preview:
        """Count what `judge_all` would ask, without asking.

        A scene whose people have not been found yet counts as having two.

        Args:
            norms: As for `judge_all`.
            scenes: As for `judge_all`.
            show: As for `judge_all`.
            first_only: As for `judge_all`.

        Returns:
            The counts of cached and of new questions.
        """
        listed = list(scenes)
        return self.count_questions(lambda ask: self._run(ask, norms, listed, show, first_only))

    def count_questions(self, work: Callable[[Callable[..., list[Answer]]], object]) -> Preview:
        """Count the questions that some work puts to the function that it is given."""

        def count(stand_in: Answer) -> tuple[int, int]:
            found: list[Answer | None] = []

            def pretend(questions: Sequence[Question]) -> list[Answer]:
                known = self.asker.known(questions)
                found.extend(known)
                others = {
                    "agents": Answer(values=["first person", "second person"]),
                    "reply": Answer(values=[NOTHING_SHOWN]),
                }
                return [
                    answer or others.get(question.kind, stand_in)
                    for question, answer in zip(questions, known, strict=True)
                ]

            work(pretend)
            return len(found) - found.count(None), found.count(None)

        return Preview(*count(Answer(no=1.0)), count(Answer(failure="not asked"))[1])

    def save_table(self, path: str | os.PathLike[str]) -> None:
        """Write the answers so far to a file, for the model `table:FILE`.

        Args:
            path: A new file.

        Raises:
            NormasError: The perceiver was not made with `record=True`, or the file exists.
        """
        if self._table is None:
            raise NormasError("no answers were kept; make the perceiver with record=True")
        self._table.save(Path(path))

    def nearest_norms(self, norms: Norms, scenes: Sequence[Scene]) -> list[list[str] | None]:
        """The norms that each scene would be judged by, or None where that is all of them."""
        if not self._shortlist:
            return [None] * len(scenes)
        return shortlists(self._embedder, norms.compiled, scenes, self._shortlist)

    def answers_to(self, questions: Sequence[Question]) -> list[Answer]:
        """From its model, and into its table if it keeps one."""
        answers = self.asker.ask(questions)
        if self._table is not None:
            self._table.record(questions, answers)
        return answers

    def _run(
        self,
        ask: Callable[[Sequence[Question]], list[Answer]],
        norms: Norms,
        scenes: Iterable[Scene | str],
        show: Sequence[TermLike],
        first_only: bool,
    ) -> list[Judgement]:
        inquiry = self.inquiry(norms.compiled, show=goal_texts(show), first_only=first_only)
        norms.judge(show=show)  # refuses a bad goal before a model is loaded
        listed = [Scene(scene) if isinstance(scene, str) else scene for scene in scenes]
        for scene in listed:
            inquiry.check(scene)
            if scene.image and not self.asker.sees_truth:
                picture_digest(scene.image)
        judgements: list[Judgement] = []
        for start in range(0, len(listed), _SCENES_AT_ONCE):
            some = listed[start : start + _SCENES_AT_ONCE]
            chosen = self.nearest_norms(norms, some)
            judgements += conduct(together(map(inquiry.judge, some, chosen)), ask)
        return judgements


def perceiver(
    model: str | Backend = "local",
    *,
    base_url: str | None = None,
    concurrency: int = 4,
    timeout: float = 120.0,
    yes: float = 0.5,
    no: float | None = None,
    calibration: str | os.PathLike[str] | None = None,
    shortlist: int | None = None,
    cache: bool | str | os.PathLike[str] = True,
    offline: bool = False,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    record: bool = False,
    seed: int = 0,
    progress: Callable[[Usage], None] | None = None,
    reasoning_effort: str | None = None,
    reply_tokens: int | None = None,
    extra_body: Mapping[str, Any] | None = None,
    escalate: str | Backend | None = None,
    doubt: float = 0.05,
    ask: str | None = None,
) -> Perceiver:
    """Make a perceiver. No model is loaded until it has to answer.

    Args:
        model: `local`, `local:NAME`, `openai:MODEL`, `oracle`, `noisy:miss=P,false_alarm=P`,
            `table:FILE`, or an object with an `answer` method.
        base_url: An OpenAI-compatible server. By default, OPENAI_BASE_URL or OpenAI itself.
        concurrency: The most requests that the server gets at once.
        timeout: Seconds to wait for each request.
        yes: A fact holds from this probability up.
        no: A fact is false below this probability. By default 0.5, or `yes` if that is lower.
        calibration: A file from `normas calibrate`.
        shortlist: Judge a story by only this many norms, the nearest to it by embedding.
        cache: Whether to keep answers on disk, or the folder to keep them in.
        offline: Use only cached answers, and fail on any other question.
        max_calls: Stop rather than put more questions than this to the model.
        max_tokens: Stop rather than risk using more tokens than this.
        record: Keep the answers for `Perceiver.save_table`.
        seed: For a noisy oracle.
        progress: Called with the usage after each batch of answers.
        reasoning_effort: How much a chat model thinks: `none`, `low`, `high` or another word
            that its server takes.
        reply_tokens: The most tokens in a chat model's reply, thinking included. By default
            replies are short, and get up to 16,384 if the model turns out to think.
        extra_body: Further fields for each request to a chat server. None leaves a field out.
        escalate: A dearer model, for the scenes on which `model` fails or is in doubt.
            `max_calls` and `max_tokens` then hold for it alone.
        doubt: A claim is in doubt if its probability is from this to 1 minus this.
        ask: `scene` reads a scene in one request, and quotes the words that show each fact.
            `each` asks sentence by sentence, and gives probabilities. By default a chat model
            reads scenes, unless thresholds or a calibration call for probabilities.

    Returns:
        The perceiver.

    Raises:
        NormasError: If the model is unknown or a setting is out of range.

    Examples:
        >>> perceiver("noisy:miss=0.1").name
        'noisy:miss=0.1,false_alarm=0.0'
    """
    if shortlist is not None and shortlist < 1:
        raise NormasError(f"shortlist must be at least 1, not {shortlist}")
    options = ModelOptions(
        base_url=base_url,
        concurrency=concurrency,
        timeout=timeout,
        reasoning_effort=reasoning_effort,
        reply_tokens=reply_tokens,
        extra_body=extra_body,
        cache=cache,
        offline=offline,
        max_calls=max_calls,
        max_tokens=max_tokens,
        progress=progress,
    )
    asker = options.asker(_backend(model, options, seed))
    if escalate is not None:
        asker.budget = Budget()  # the limits are for the dear model
        asker = Cascade(asker, options.asker(_backend(escalate, options, seed)), doubt)
    fitted = None if calibration is None else Calibration.load(calibration)
    if fitted and asker.name not in (fitted.model, f"table of {fitted.model}"):
        raise NormasError(f"{calibration}: it was fitted to {fitted.model}, not to {asker.name}")
    reader = Reader(yes, min(yes, 0.5) if no is None else no, fitted, asker.sees_truth)
    made = Perceiver(asker, reader, _way_to_ask(ask, reader), shortlist, record)
    if isinstance(model, str) and isinstance(escalate, str | None):
        made.made_from = {"model": model, "base_url": base_url, "seed": seed, "ask": ask}
        made.made_from |= {"yes": yes, "no": no, "calibration": calibration, "shortlist": shortlist}
        made.made_from |= {"escalate": escalate, "doubt": doubt, **asdict(options.settings)}
    is_local_alone = str(model).startswith("local") and not escalate
    if ask == "scene" and made.way_of_asking == "each" and is_local_alone:
        raise NormasError("--ask scene needs a chat model: write openai:MODEL or local:NAME")
    return made


def _way_to_ask(ask: str | None, reader: Reader) -> str | None:
    """None leaves it to the model."""
    if ask not in (None, "scene", "each"):
        raise NormasError(f"ask is scene or each, not {ask!r:.40}")
    if (reader.yes, reader.no, reader.calibration) == (0.5, 0.5, None):
        return ask
    if ask == "scene":
        raise NormasError("thresholds and calibrations need probabilities, which --ask each gives")
    return "each"


def _backend(model: str | Backend, options: ModelOptions, seed: int) -> Backend:
    if not isinstance(model, str):
        return model
    kind, _, detail = model.partition(":")
    if kind == "local":
        from normas.perception.local.backend import Local

        return Local(detail or None, options.settings)
    if kind == "openai" and detail:
        return options.hosted(detail)
    if model == "oracle":
        return Oracle()
    if kind == "noisy" and detail:
        return Oracle.from_settings(detail, seed)
    if kind == "table" and detail:
        return Table.load(detail)
    near = (
        ""
        if kind in ("openai", "noisy", "table")
        else suggestion(kind, ["local", "oracle", "openai"])
    )
    raise NormasError(f"unknown model {model!r}: write {_MODELS}{near}")
