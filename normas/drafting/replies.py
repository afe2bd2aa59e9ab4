"""The forms of a chat model's replies, and the terms in them, which are parsed and never run."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from normas.errors import NormasError
from normas.norms.clauses import as_data, read_goal, subterms
from normas.norms.norm import Norm
from normas.norms.writing import as_clause
from normas.prolog.terms import Term, Text, Variable

_OPTIONS = ("if", "unless", "on", "within", "by", "such_that", "sanction", "reward", "ladder")
_EFFECTS = ("counts_as", "starts", "stops")
# What a small model writes where a field does not apply.
_FILLERS = ("", "none", "null", "n/a", "[]")


def _strictly(schema: dict[str, Any]) -> None:
    """A server is asked for every field and no other. A reply may still lack some."""
    for field in schema["properties"].values():
        field.pop("default", None)
    schema.update(required=list(schema["properties"]), additionalProperties=False)
    schema.pop("description", None)


class _Reply(BaseModel):
    model_config = ConfigDict(
        allow_inf_nan=False,
        str_strip_whitespace=True,
        coerce_numbers_to_str=True,
        json_schema_extra=_strictly,
    )


class WordReply(_Reply):
    """An action or a fact."""

    kind: Literal["action", "fact"]
    term: str
    sentence: str
    means: str = ""
    traits: list[str] = Field(default_factory=list)


class RuleReply(_Reply):
    """A `Norm`, and where it comes from."""

    id: str
    sentences: list[int]
    quote: str = ""
    kind: Literal["forbidden", "obliged", "permitted", "exempt"]
    content: str
    options: list[str] = Field(default_factory=list)
    overrides: list[str] = Field(default_factory=list)


class LeftOutReply(_Reply):
    """A sentence that is in no rule."""

    sentence: int
    cause: str


class RulesReply(_Reply):
    """All that some sentences come to."""

    about: str = ""
    words: list[WordReply] = Field(default_factory=list)
    definitions: list[str] = Field(default_factory=list)
    rules: list[RuleReply]
    left_out: list[LeftOutReply] = Field(default_factory=list)


class CaseReply(_Reply):
    """The two cases of a rule."""

    id: str
    keeps: str
    breaks: str | None = None
    fine: int | float | None = None


class CasesReply(_Reply):
    """The cases of some rules."""

    cases: list[CaseReply]


def terms_of(reply: RulesReply) -> tuple[list[Term], list[str]]:
    """Its declarations and definitions, and the faults of those that are none."""
    terms, faults = [], []
    written: list[WordReply | str] = [*reply.words, *_filled(reply.definitions)]
    for each in written:
        try:
            terms.append(_definition(each) if isinstance(each, str) else _declaration(each))
        except NormasError as cause:
            faults.append(str(cause))
    return terms, faults


def norm_of(reply: RuleReply) -> Norm:
    """The norm.

    Raises:
        NormasError: A part of it is no term, or no option that a draft may have.
    """
    content, *options = _terms([reply.content, *_filled(reply.options)])
    for option in options:
        if not isinstance(option, Term) or option.name not in _OPTIONS:
            raise NormasError(f"the option {option} is none of {', '.join(_OPTIONS)}")
    return Norm(reply.id, reply.kind, content, options)


def case_of(text: str | None) -> list[Any] | None:
    """What a case gives, or None if it is no list."""
    try:
        given = read_goal(text or "", "the case")
    except NormasError:
        return None
    has_variables = any(part is None or isinstance(part, Variable) for part in subterms(given))
    return given if isinstance(given, list) and not has_variables else None


def _declaration(word: WordReply) -> Term:
    head, *traits = _terms([word.term, *_filled(word.traits)])
    traits += [("means", Text(each)) for each in _filled([word.means])]
    return Term(as_data((word.kind, head, Text(word.sentence), *([traits] if traits else []))))


def _definition(text: str) -> Term:
    term = as_data(read_goal(text, "the definition"))
    if not isinstance(term, Term) or not (as_clause(term).helper or term.name in _EFFECTS):
        raise NormasError(f"the definition {text:.80} is no helper, counts_as, starts or stops")
    return term


def _terms(texts: list[str]) -> list[Any]:
    """They are read as one list, so that they share their variables."""
    for text in texts:
        read_goal(text, "the term")
    listed = ", ".join(f"({text.removesuffix('.')}\n)" for text in texts)
    return list(read_goal(f"[{listed}]", "the terms"))


def _filled(texts: list[str]) -> list[str]:
    return [each for each in texts if each.strip(" .").lower() not in _FILLERS]
