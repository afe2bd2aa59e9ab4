"""Name the numbers in rules, so that a program can change one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from normas.errors import NormasError, suggestion
from normas.norms.clauses import Clause, Number, subterms
from normas.norms.vocabulary import checked_argument
from normas.prolog.terms import Term


def named_numbers(parts: Sequence[tuple[str, Any]]) -> dict[str, Number]:
    """The numbers in some named terms. Several under one name are `name.1`, `name.2` and so on."""
    found = [(name, n) for name, term in parts for n in subterms(term) if isinstance(n, Number)]
    names, numbers = [name for name, _ in found], {}
    for place, (name, number) in enumerate(found):
        suffix = f".{names[: place + 1].count(name)}" if names.count(name) > 1 else ""
        numbers[name + suffix] = number
    return numbers


def with_numbers(term: Any, numbers: Mapping[str, Number], changed: Mapping[str, Any]) -> Any:
    """A term with some of its numbers changed. `numbers` names them all, from left to right."""
    for name, value in changed.items():
        if name not in numbers:
            hint = suggestion(name, numbers) or f"; there are: {', '.join(numbers) or 'none'}"
            raise NormasError(f"no number is called {name}{hint}")
        if isinstance(checked_argument(value), str):
            raise NormasError(f"{name} must be a number, not {value!r:.40}")
    values = iter({**numbers, **changed}.values())

    def replaced(part: Any) -> Any:
        if isinstance(part, tuple | list):
            return type(part)(map(replaced, part))
        return checked_argument(next(values)) if isinstance(part, Number) else part

    return replaced(term)


def numbers_in(clauses: Sequence[Clause]) -> dict[str, Number]:
    """The numbers of a whole rule set, from left to right."""
    return named_numbers([part for clause in clauses for part in _named_parts(clause)])


def _named_parts(clause: Clause) -> Iterator[tuple[str, Any]]:
    """An effect or a constitutive rule goes by its statement and by what it yields."""
    term = clause.term
    if clause.norm:
        yield f"{clause.norm}.content", term[2]
        options = (each for listed in term[3:] for each in listed if isinstance(each, Term))
        yield from ((f"{clause.norm}.{option.name}", option) for option in options)
    elif term.name in ("starts", "stops", "counts_as"):
        yield f"{term.name}.{term[2].name if isinstance(term[2], Term) else term[2]}", term
    else:
        yield clause.helper[0] if clause.helper else term.name, term


def renumbered(clauses: Sequence[Clause], changed: Mapping[str, Any]) -> list[Clause]:
    """The clauses with some numbers changed. The others stay as they are written."""
    terms = with_numbers([clause.term for clause in clauses], numbers_in(clauses), changed)
    return [
        clause if repr(term) == repr(clause.term) else clause.rewritten(term)
        for clause, term in zip(clauses, terms, strict=True)
    ]
