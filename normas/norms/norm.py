"""One norm as data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from normas.errors import NormasError, suggestion
from normas.norms.clauses import (
    Clause,
    Number,
    as_data,
    clause_text,
    read_clauses,
)
from normas.norms.numbers import named_numbers, with_numbers
from normas.norms.sources import text_sources
from normas.prolog.terms import Term, Text

KINDS = ("forbidden", "permitted", "obliged", "exempt")


@dataclass(frozen=True)
class Norm:
    """A norm that a program can read and vary. Each method returns a new one.

    Its terms are nested tuples, with `Variable` for a variable. A `str` in them is always a name
    and is never read as Prolog, so words from an agent or a model cannot add a rule.

    Args:
        id: What the norm is called.
        kind: `forbidden`, `permitted`, `obliged` or `exempt`.
        content: The action or fact that it is about.
        options: Terms such as `("sanction", ("fine", 2))`, as in a rule file.
        support: The declarations, helpers and priorities that it needs, as terms. When it is
            enacted, those that the rules lack come with it. A norm from `in_force` has its own.

    Raises:
        NormasError: The kind is unknown, or a part is no term. Whether its names are declared is
            checked when it is enacted.

    Examples:
        >>> import normas
        >>> tons = normas.Variable("Tons")
        >>> options = [("if", (">", tons, 4)), ("sanction", ("fine", 2))]
        >>> print(normas.Norm("quota", "forbidden", ("land", None, tons), options).text)
        norm(quota, forbidden(land(_, Tons)), [if(Tons>4), sanction(fine(2))]).
    """

    id: str
    kind: str
    content: Term
    options: Sequence[Term] = field(default=(), hash=False)
    support: Sequence[Term] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            hint = suggestion(str(self.kind), KINDS)
            raise NormasError(f"a norm is {', '.join(KINDS)}, and not {self.kind}{hint}")
        if not isinstance(self.id, str):
            raise NormasError(f"a norm's id is a name, not {self.id!r:.40}")
        name, content, *options = as_data([self.id, self.content, *map(_option, self.options)])
        if not isinstance(content, Term) or not content.args:
            raise NormasError(f"a norm's content is a term with an agent, not {content!r:.40}")
        support = tuple(map(_support, self.support))
        vars(self).update(id=name, content=content, options=tuple(options), support=support)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read one `norm(...)` clause.

        Args:
            text: The clause, with its full stop.

        Returns:
            The norm.

        Raises:
            NormasError: The text is anything else.

        Examples:
            >>> import normas
            >>> normas.Norm.from_text("norm(tidy, forbidden(litter(_))).").kind
            'forbidden'
        """
        clauses = read_clauses(text_sources(text, "<the norm>")[-1])
        if len(clauses) != 1:
            raise NormasError(f"one norm is expected, and the text has {len(clauses)} clauses")
        return cls.of(clauses[0])

    @classmethod
    def of(cls, clause: Clause, support: Sequence[Term] = ()) -> Self:
        """The norm in a clause, which keeps the way in which it is written."""
        match clause.term:
            case ("norm", str(name), Term((kind, content))):
                norm = cls(name, kind, content, (), support)
            case ("norm", str(name), Term((kind, content)), list(options)):
                norm = cls(name, kind, content, options, support)
            case _:
                raise NormasError(
                    f"{clause.file}:{clause.line}: a norm is written norm(Id, Kind(Content)) or "
                    "norm(Id, Kind(Content), [Option, ...])"
                )
        vars(norm)["text"] = clause.text
        return norm

    @property
    def term(self) -> Term:
        """The whole clause, as a term."""
        return Term.of("norm", self.id, Term.of(self.kind, self.content), [*self.options])

    @cached_property
    def text(self) -> str:
        """The clause, as it stands in a rule file."""
        return clause_text(self.term)

    @property
    def agent(self) -> Any:
        """Whom it binds: the variable, or the name, to use in a further condition."""
        return self.content[1]

    @property
    def numbers(self) -> dict[str, Number]:
        """Its numbers, each under the name of its option, or `content`.

        Several in one option are told apart from left to right, as `if.1` and `if.2`.
        """
        return named_numbers([("content", self.content), *((o.name, o) for o in self.options)])

    def with_numbers(self, numbers: Mapping[str, float]) -> Self:
        """The norm with other numbers, such as another quota or fine.

        Args:
            numbers: New values, under the names that `numbers` gives.

        Returns:
            A new norm.

        Raises:
            NormasError: It has no number of that name.

        Examples:
            >>> import normas
            >>> quota = normas.Norm.from_text(
            ...     "norm(quota, forbidden(land(_, T)), [if(T > 4), sanction(fine(2))])."
            ... )
            >>> quota.with_numbers({"if": 3}).numbers
            {'if': 3, 'sanction': 2}
        """
        content, *options = with_numbers([self.content, *self.options], self.numbers, numbers)
        return replace(self, content=content, options=options)

    def adding(self, *options: Sequence[Any]) -> Self:
        """The norm with further options, such as one more exception.

        Args:
            *options: Each is a term, such as `("within", 7)`.

        Returns:
            A new norm.

        Examples:
            >>> import normas
            >>> tidy = normas.Norm.from_text("norm(tidy, forbidden(litter(Who))).")
            >>> print(tidy.adding(("unless", ("hurt", tidy.agent))).text)
            norm(tidy, forbidden(litter(Who)), [unless(hurt(Who))]).
        """
        return replace(self, options=[*self.options, *map(_option, options)])

    def without(self, *names: str) -> Self:
        """The norm without its options of these names.

        Args:
            *names: Such as `sanction` or `unless`.

        Returns:
            A new norm.

        Examples:
            >>> import normas
            >>> tidy = normas.Norm("tidy", "forbidden", ("litter", None), [("sanction", 5)])
            >>> print(tidy.without("sanction").adding(("sanction", "warning")).text)
            norm(tidy, forbidden(litter(_)), [sanction(warning)]).
        """
        return replace(self, options=[each for each in self.options if each.name not in names])

    def option(self, name: str) -> Any:
        """Read one of its options.

        Args:
            name: Such as `within`.

        Returns:
            The value of the first option of that name, or None. That of `dormant` is True.

        Examples:
            >>> import normas
            >>> tidy = normas.Norm("tidy", "forbidden", ("litter", None), [("text", "Be tidy.")])
            >>> tidy.option("text")
            'Be tidy.'
        """
        found = (each for each in self.options if each.name == name)
        return next((each[1] if each.args else True for each in found), None)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Norm {' '.join(self.text.split())}>"


def _support(clause: Any) -> Term:
    match clause:
        case ("action" | "fact" as kind, head, str(sentence), *traits):
            clause = (kind, head, Text(sentence), *traits)
        case ("norm", *_):
            raise NormasError("a norm cannot be the support of another; enact each")
    term = as_data(clause)
    if not isinstance(term, Term):
        raise NormasError(f"{clause!r:.80} is not a clause; write ('quota', 4)")
    return term


def _option(option: Any) -> Term:
    match option:
        case str():
            return Term.of(option)
        case ("text" | "source" as name, str(words)):
            return Term.of(name, Text(words))
        case tuple():
            return Term(option)
    raise NormasError(f"{option!r:.80} is not an option; write ('sanction', ('fine', 5))")
