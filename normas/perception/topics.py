"""Topics: the things that could be asked about a scene, and what its author already gives."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations, product
from math import perm, prod
from typing import Any

from normas.errors import NormasError, suggestion
from normas.language_models.scenes import Agent, Scene
from normas.norms.situation import UnknownFact
from normas.norms.vocabulary import Declaration, Vocabulary
from normas.prolog.syntax import composed
from normas.prolog.terms import Term

MAX_TOPICS = 50_000


@dataclass(frozen=True)
class Topic:
    """A declaration with its agents chosen. It has one term for each exclusive choice."""

    declaration: Declaration
    about: tuple[Agent, ...]
    terms: tuple[Term, ...]

    @property
    def blanks(self) -> tuple[tuple[str, str], ...]:
        """The name and type of each value that must be read from the scene."""
        typed = zip(self.declaration.parameters, self.declaration.types, strict=True)
        return tuple((n, t) for n, t in typed if isinstance(t, str) and t != "agent")

    def doubt(self) -> UnknownFact:
        """The topic while nothing is known about it."""
        return UnknownFact(self.terms, (None,) * len(self.terms))

    def is_about(self, term: Term) -> bool:
        """Whether a term of any declaration is this topic's, with whatever values."""
        own = self.terms[0]
        return (term[0], len(term)) == (own[0], len(own)) and self.is_settled_by(term)

    def is_settled_by(self, term: Term) -> bool:
        """Whether a term that is given leaves nothing to ask."""
        typed = zip(self.declaration.types, self.terms[0].args, term.args, strict=True)
        return all(kind != "agent" or own == other for kind, own, other in typed)


def find_topics(
    vocabulary: Vocabulary, agents: Sequence[Agent], given: Iterable[Term]
) -> list[Topic]:
    """Every perceivable topic over distinct agents that `given` does not settle."""
    declarations = [each for each in vocabulary.declarations.values() if not each.internal]
    count = sum(
        perm(len(agents), each.types.count("agent"))
        * prod(len(kind) for kind in each.types if isinstance(kind, tuple))
        for each in declarations
    )
    if count > MAX_TOPICS:
        raise NormasError(
            f"{len(agents)} agents give {count:,} possible facts, and the limit is {MAX_TOPICS:,}"
        )
    known: dict[Declaration | None, list[Term]] = {}
    for term in given:
        known.setdefault(vocabulary.find(term), []).append(term)
    return [
        topic
        for declaration in declarations
        for topic in topics_of(declaration, agents)
        if not any(map(topic.is_settled_by, known.get(declaration, ())))
    ]


def topics_of(declaration: Declaration, agents: Sequence[Agent]) -> Iterator[Topic]:
    """One declaration's topics, over distinct agents."""
    for about in permutations(agents, declaration.types.count("agent")):
        ids = (agent.id for agent in about)
        options: list[Sequence[Any]] = [
            [next(ids)] if kind == "agent" else kind if isinstance(kind, tuple) else [None]
            for kind in declaration.types
        ]
        terms = tuple(Term((declaration.name, *args)) for args in product(*options))
        yield Topic(declaration, about, terms)


def named_agents(vocabulary: Vocabulary, terms: Iterable[Term]) -> list[Any]:
    """The agents that terms name, in the order in which they first appear."""
    found = []
    for term in terms:
        if declared := vocabulary.find(term):
            typed = zip(declared.types, declared.parameters, term.args, strict=True)
            found += [v for kind, name, v in typed if kind == "agent" and v not in (None, name)]
    return list(dict.fromkeys(found))


def stated_terms(
    vocabulary: Vocabulary, terms: Iterable[Term], agents: Sequence[Agent]
) -> list[Term]:
    """Check a scene's own terms, and spell their agents as the scene does.

    `_`, or the declaration's own variable, stands for every agent.
    """
    ids = [agent.id for agent in agents]
    spelling = {folded(name): agent.id for agent in agents for name in (agent.phrase, agent.id)}
    found = []
    for written in terms:
        term = vocabulary.checked(written, blanks=True)
        declared = vocabulary.find(term)
        if declared is None:
            found.append(term)
            continue
        options: list[Sequence[Any]] = []
        for kind, name, value in zip(declared.types, declared.parameters, term.args, strict=True):
            if kind != "agent" and value is None:
                raise NormasError(f"in {term}, {name} needs a value")
            if kind != "agent" or value in ids:
                options.append([value])
            else:
                everyone = value in (None, name)
                options.append(ids if everyone else [spelling.get(folded(value), value)])
        found += [Term((term.name, *args)) for args in product(*options)]
    return list(dict.fromkeys(found))


def misspelt_agent(vocabulary: Vocabulary, scene: Scene, facts: Iterable[Term]) -> str | None:
    """What to say of a name in the facts that is not in the scene, though a like one is."""
    story = scene.text or ""
    listed = [str(agent.id) for agent in scene.agents]
    for name in map(str, named_agents(vocabulary, facts)):
        if name not in listed and folded(name) not in folded(story):
            capitalised = (word for word in re.findall(r"\w+", story) if word[0].isupper())
            if hint := suggestion(name, listed or capitalised):
                return f"the facts name {name}, who is not in the scene{hint}"
    return None


@lru_cache(maxsize=1 << 17)
def folded(name: object) -> str:
    """A name without its case, and with spaces for its underscores."""
    return composed(str(name)).replace("_", " ").casefold()
