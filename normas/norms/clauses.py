"""A rule set as a list of clauses, which a program can read, change and load again."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

from normas.errors import NormasError, Problem, RuleFileError
from normas.norms.engine.source import Source, check_nesting
from normas.norms.engine.text import clause_rows, written_clause
from normas.norms.vocabulary import checked_argument
from normas.prolog.syntax import composed_source
from normas.prolog.terms import Term, Text, Variable

Number = int | float

_MAX_DEPTH = 200
_STATEMENTS = {"action", "fact", "norm", "overrides", "counts_as", "starts", "stops", "example"}


@dataclass(frozen=True)
class Clause:
    """One clause of a rule file: where it stands, how it is written, and its term."""

    file: str
    line: int
    text: str
    term: Term

    @property
    def norm(self) -> str | None:
        """The id, if this is a norm."""
        is_norm = self.term.name == "norm" and len(self.term) > 2 and type(self.term[1]) is str
        return self.term[1] if is_norm else None

    @property
    def helper(self) -> tuple[str, int] | None:
        """The name and arity of what it defines, if this is a helper rule or a static fact."""
        head = self.term[1] if self.term.name == ":-" and len(self.term) == 3 else self.term
        head = head if isinstance(head, Term) else Term.of(str(head))
        return None if head.name in (*_STATEMENTS, ":-") else (head.name, len(head.args))

    @property
    def declared(self) -> tuple[str, int] | None:
        """The name and arity of the action or fact, if this is a declaration."""
        if self.term.name not in ("action", "fact") or len(self.term) < 3:
            return None
        head = self.term[1]
        return (head.name, len(head.args)) if isinstance(head, Term) else (str(head), 0)

    @cached_property
    def atoms(self) -> frozenset[str]:
        """The names among its arguments, however deep."""
        return frozenset(part for part in subterms(self.term) if type(part) is str)

    def rewritten(self, term: Term) -> "Clause":
        """Another clause in its place."""
        return replace(self, text=clause_text(term), term=term)


def subterms(value: Any) -> Iterator[Any]:
    """A value and all that is in it, from left to right."""
    yield value
    if isinstance(value, tuple | list):
        for part in value[1:] if isinstance(value, tuple) else value:
            yield from subterms(part)


def substituted(value: Any, values: Mapping[Variable, Any]) -> Any:
    """A value with others in place of some of its variables."""
    if isinstance(value, tuple | list):
        parts = [substituted(part, values) for part in value]
        return parts if isinstance(value, list) else Term(parts)
    return values.get(value, value) if isinstance(value, Variable) else value


def as_data(value: Any) -> Any:
    """Check nested tuples and lists. A `str` is a name, and None a variable of its own."""
    numbers = count(1)
    taken = {part for part in subterms(_within_depth(value)) if isinstance(part, Variable)}

    def checked(part: Any) -> Any:
        if part is None or (isinstance(part, Variable) and part.name == "_"):
            return next(v for n in numbers if (v := Variable(f"__{n}")) not in taken)
        if isinstance(part, list):
            return list(map(checked, part))
        if isinstance(part, tuple):
            if not part or not isinstance(part[0], str) or part[0].startswith("$"):
                raise NormasError(f"{part!r:.80} is not a term; write ('fine', 5)")
            return Term(map(checked, part))
        if isinstance(part, Text):
            return Text(checked_argument(part))
        return part if isinstance(part, Variable) else checked_argument(part)

    return checked(value)


def _within_depth(value: Any) -> Any:
    level = [value]
    for _ in range(_MAX_DEPTH):
        level = [part for each in level if isinstance(each, tuple | list) for part in each]
    if level:
        raise NormasError(f"a term is nested more than {_MAX_DEPTH} deep")
    return value


def clause_text(term: Term) -> str:
    """Write a clause. Prolog does the quoting, so a name stays a name whatever is in it."""
    return written_clause(_for_engine(term))


def _for_engine(value: Any) -> Any:
    if isinstance(value, Variable):
        return {"t": ["$variable", value.name]}
    if isinstance(value, Text):
        return {"t": ["$string", value]}
    if isinstance(value, tuple):
        return {"t": [value[0], *map(_for_engine, value[1:])]}
    return list(map(_for_engine, value)) if isinstance(value, list) else value


def _from_engine(value: Any) -> Any:
    if isinstance(value, Term):
        return Variable(value[1]) if value[0] == "$variable" else Term(map(_from_engine, value))
    return list(map(_from_engine, value)) if isinstance(value, list) else value


@lru_cache(maxsize=64)
def read_clauses(source: Source) -> tuple[Clause, ...]:
    """A source's clauses, but for its includes and examples.

    Raises:
        RuleFileError: It has a syntax error.
    """
    text, clauses, problems = composed_source(source.text), [], []
    for row in clause_rows(text):
        if row.name == "unreadable":
            problems.append(Problem(source.name, *row.args))
            continue
        _, line, start, end, data = row
        term = data if isinstance(data, Term) and data.name != "$variable" else Term.of(str(data))
        is_include = term.name == ":-" and len(term) == 2 and str(term[1]).startswith("include(")
        if not is_include and (term.name, len(term.args)) != ("example", 3):
            clauses.append(Clause(source.name, line, text[start:end].rstrip(), _from_engine(term)))
    if problems:
        raise RuleFileError(problems)
    return tuple(clauses)


def read_goal(text: str, name: str) -> Any:
    """One term, with its variables. Messages call it `name`."""
    check_nesting(str(checked_argument(text)), name)
    rows = clause_rows(composed_source(text).strip().removesuffix(".") + "\n.")
    if unreadable := [row[2] for row in rows if row.name == "unreadable"]:
        raise NormasError(f"{name} {text:.80}: {unreadable[0]}")
    if len(rows) != 1:
        raise NormasError(f"{name} {text:.80}: one term is expected")
    return _from_engine(rows[0][4])


def clauses_of(sources: Iterable[Source]) -> list[Clause]:
    """The clauses of a whole rule set, in the order in which they are loaded."""
    return [clause for source in sources for clause in read_clauses(source)]


def sources_of(clauses: Iterable[Clause], name: str) -> tuple[Source, ...]:
    """Sources in which each clause is on its own line of its own file, as explanations cite it.

    `name` is for a rule set that has no clause left.
    """
    files: list[tuple[str, list[str]]] = []
    line = 0
    for clause in clauses:
        if not files or files[-1][0] != clause.file or clause.line < line:
            files.append((clause.file, []))
            line = 1
        files[-1][1].extend(["\n" * (clause.line - line), clause.text, " "])
        line = clause.line + clause.text.count("\n")
    return tuple(
        Source(file, "".join(parts), (index - 1,) if index else ())
        for index, (file, parts) in enumerate(files or [(name, [])])
    )
