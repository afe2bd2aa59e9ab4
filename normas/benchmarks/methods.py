"""The methods that suites share: the model alone, the hybrid, and logic on the true facts.

Each weighs a question's options in its own way, and one rule then chooses among them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from normas.benchmarks.suite import YES, Attempt, Item, Method, Option, Query
from normas.language_models.questions import Question
from normas.language_models.scenes import Agent, Scene
from normas.norms.judgement import Judgement
from normas.norms.reasons import Narrator, opening
from normas.norms.rule_set import Norms
from normas.perception.perceiver import Perceiver
from normas.perception.topics import stated_terms
from normas.perception.true_facts import with_truths
from normas.prolog.syntax import parse_term

# A rule file answers any question but these two with a helper, answer(Question, Option).
VIOLATION, NORM = "violation", "norm"
ANSWERS = ("answer(Question, Option)",)
_WORDS = {True: "yes", False: "no", None: "unknown"}
_NEGLIGIBLE = 0.001
_EXPLAINED_NORMS = 5

Restate = Callable[[Sequence[Item]], Sequence[Item]]


@dataclass(frozen=True)
class _Weighed:
    question: str
    option: str
    holds: bool | None
    probability: float | None


def usual_methods(
    perceiver: Perceiver, show: Sequence[str] = (), for_direct: Restate = lambda items: items
) -> dict[str, Method]:
    """`hybrid`, and `direct` unless the model is an oracle."""
    methods: dict[str, Method] = {"hybrid": partial(_hybrid, perceiver, show)}
    if not perceiver.asker.sees_truth:
        methods["direct"] = lambda some: _direct(perceiver, for_direct(some))
    return methods


def norm_text(norms: Norms, norm: str) -> str:
    """A norm in its author's words or, if there are none, as its content alone."""
    compiled = norms.compiled
    info = compiled.norms[norm]
    declared = compiled.vocabulary.find(info.content)
    content = declared.literal.sentence(info.content.args) if declared else str(info.content)
    return info.text or f"It is {info.modality} that {content}"


def breach(scene: Scene, rule: str, answer: str = YES) -> Option:
    """The verdict itself, as `direct` asks for it."""
    alone = scene.agents[0].phrase if len(scene.agents) == 1 else None
    # A small vision model affirms any claim about what it sees, so asking for a breach of
    # "wear a hat" makes it worse than chance. Asking whether the rule is kept does not.
    if scene.image:
        return Option(answer, f"{opening(alone or 'everyone here')} keeps the rule.", rule, True)
    return Option(answer, f"{opening(alone or 'someone')} goes against the rule.", rule)


def with_nearest_norms(perceiver: Perceiver, items: Sequence[Item]) -> list[Item]:
    """Give `direct` a claim for each norm that the hybrid judges by, and all else that it knows."""
    restated = {}
    for norms, own in _by_rule_set(items):
        breachable = norms.compiled.breachable
        allowed = [norm_text(norms, n) for n in norms.ids if n not in breachable]
        shortlists = perceiver.nearest_norms(norms, [item.scene for item in own])
        for item, nearest in zip(own, shortlists, strict=True):
            told = [*_given_sentences(norms, item.scene), *allowed]
            rules = {n: " ".join([norm_text(norms, n), *told]) for n in nearest or breachable}
            options = {
                VIOLATION: [breach(item.scene, rule) for rule in rules.values()],
                NORM: [breach(item.scene, rule, norm) for norm, rule in rules.items()],
            }
            queries = [replace(query, options=options[query.name]) for query in item.queries]
            restated[item.id] = replace(item, queries=queries)
    return [restated[item.id] for item in items]


def _by_rule_set(items: Sequence[Item]) -> Iterable[tuple[Norms, list[Item]]]:
    groups = defaultdict(list)
    for item in items:
        assert item.norms is not None
        groups[item.norms].append(item)
    return groups.items()


def judge_truth(norms: Norms, scene: Scene, show: Sequence[str] = ()) -> Judgement:
    """Judge a scene by its true facts."""
    (true,) = with_truths(norms, [scene])
    return norms.judge(true.facts or (), agents=[agent.id for agent in true.agents], show=show)


def _given_sentences(norms: Norms, scene: Scene) -> list[str]:
    compiled = norms.compiled
    agents = scene.agents or [Agent("everyone", "everyone")]
    narrator = Narrator(compiled, {agent.id: agent.phrase for agent in agents}, literal=True)
    return [
        narrator.sentence(term) for term in stated_terms(compiled.vocabulary, scene.given, agents)
    ]


def direct_question(scene: Scene, claim: str, rule: str) -> Question:
    """The rule comes before a story, where models make the most of it. A picture has no before."""
    if rule and scene.text and not scene.image:
        return Question("claim", scene.but(text=f"Rule: {rule}\n{scene.text}"), claim)
    return Question("claim", scene, f"Rule: {rule} {claim}" if rule else claim)


def _direct(perceiver: Perceiver, items: Sequence[Item]) -> list[Attempt]:
    asker, reader = perceiver.asker, perceiver.reader
    asked = [
        list(dict.fromkeys((o.claim, o.rule) for query in item.queries for o in query.options))
        for item in items
    ]
    pairs = zip(items, asked, strict=True)
    replies = iter(asker.ask([direct_question(i.scene, *each) for i, own in pairs for each in own]))
    attempts = []
    for item, own in zip(items, asked, strict=True):
        said = {each: next(replies) for each in own}
        weighed = []
        for query in item.queries:
            for answer, claim, rule, by_denial in query.options:
                reply = said[claim, rule]
                chance = None if reply.failure else reply.no if by_denial else reply.yes
                holds = None if chance is None else reader.truth(chance)
                weighed.append(_Weighed(query.name, answer, holds, chance))
        lines = [
            _line(None, None, text)
            if reply.failure
            else _line(reader.truth(reply.yes), reply.yes, text)
            for (claim, rule), reply in said.items()
            for text in [f"{claim} ({rule})" if rule else claim]
        ]
        attempts.append(
            _attempt(
                item.queries,
                weighed,
                questions=len(said),
                failures=[answer.failure for answer in said.values() if answer.failure],
                trail=[("Asked", "\n".join(lines))],
            )
        )
    return attempts


def _hybrid(perceiver: Perceiver, show: Sequence[str], items: Sequence[Item]) -> list[Attempt]:
    attempts = {}
    for norms, own in _by_rule_set(items):
        judgements = perceiver.judge_all(norms, [item.scene for item in own], show=show)
        for item, judgement in zip(own, judgements, strict=True):
            attempts[item.id] = _attempt(
                item.queries,
                _weigh(norms, judgement, show),
                questions=judgement.questions,
                failures=list(judgement.failures),
                trail=_trail(norms, judgement),
                boxes={str(agent): box for agent, box in judgement.boxes.items()},
                accused=[str(v.agent) for v in judgement.violations if v.agent in judgement.boxes],
            )
    return [attempts[item.id] for item in items]


def logic(items: Sequence[Item], show: Sequence[str] = ()) -> list[Attempt]:
    """The rules on the true facts. It tests them only if facts and labels were made apart."""
    attempts = []
    for item in items:
        assert item.norms is not None
        judgement = judge_truth(item.norms, item.scene, show)
        trail = _trail(item.norms, judgement)
        attempts.append(_attempt(item.queries, _findings(judgement), trail=trail))
    return attempts


def _findings(judgement: Judgement) -> Iterable[_Weighed]:
    for verdict in judgement.verdicts:
        if verdict.kind in ("violated", "undetermined"):
            holds = verdict.kind == "violated" or None
            yield _Weighed(VIOLATION, YES, holds, verdict.probability)
            yield _Weighed(NORM, verdict.norm, holds, verdict.probability)
    for shown in judgement.shown:
        question, option = parse_term(shown.goal).args
        yield _Weighed(question, str(option), shown.holds, shown.probability)


def _weigh(norms: Norms, judgement: Judgement, show: Sequence[str]) -> list[_Weighed]:
    """A judgement leaves out what is not so. Judging again by probabilities gives those too."""
    read = [fact for fact in judgement.facts if None not in fact.term]
    chances = {f.term: f.probability for f in read if _NEGLIGIBLE < (f.probability or 0) < 1}
    sure = [fact.term for fact in read if fact.probability == 1]
    soft = norms.judge(sure, unknown=chances, agents=judgement.agents, show=show)
    return [*_findings(judgement), *(replace(each, holds=False) for each in _findings(soft))]


def _attempt(queries: Sequence[Query], weighed: Iterable[_Weighed], **rest: object) -> Attempt:
    options = defaultdict(list)
    for each in weighed:
        options[each.question].append(each)
    answers = {query.name: _choose(query, options[query.name]) for query in queries}
    leanings = {}
    for query in queries:
        own = options[query.name]
        if answers[query.name] is not None and query.default is not None:
            best = max(own, key=lambda each: each.probability or 0, default=None)
            chance = round(best.probability or float(bool(best.holds)), 6) if best else 0.0
            leanings[query.name] = (best.option if best else query.default, chance)
    return Attempt.model_validate({"answers": answers, "leanings": leanings, **rest})


def _choose(query: Query, options: list[_Weighed]) -> str | None:
    if holding := [each for each in options if each.holds]:
        return _likeliest(holding)
    if any(each.holds is None for each in options):
        return None
    return query.default or _likeliest([each for each in options if each.probability])


def _likeliest(options: list[_Weighed]) -> str | None:
    """A tie is undetermined, and is never broken by chance or by order."""
    most = max((each.probability or 0 for each in options), default=0)
    best = {each.option for each in options if (each.probability or 0) == most}
    return best.pop() if len(best) == 1 else None


def _line(holds: bool | None, probability: float | None, sentence: str) -> str:
    return (
        f"{_WORDS[holds]:<8}{'    ' if probability is None else f'{probability:.2f}'}  {sentence}"
    )


def _trail(norms: Norms, judgement: Judgement) -> list[tuple[str, str]]:
    # A scene that is read whole denies all that it does not list.
    facts = [f for f in judgement.facts if f.holds is not False or f.quote or not f.stated]
    facts.sort(key=lambda fact: fact.holds is False)
    rules = [verdict.explain() for verdict in judgement.verdicts]
    if not rules and len(norms.ids) <= _EXPLAINED_NORMS:
        rules = [str(judgement.why(n, agent)) for n in norms.ids for agent in judgement.agents[:1]]
    rules += [f"{each.goal}: {_WORDS[each.holds]}" for each in judgement.shown]
    return [
        ("Agents", ", ".join(map(str, judgement.agents)) or "Nobody was found."),
        ("Facts", "\n".join(f"{_WORDS[f.holds]:<8}{f.line()}" for f in facts) or "None."),
        ("Rules", "\n".join(rules) or "No norm is violated by these facts."),
    ]
