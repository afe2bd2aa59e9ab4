"""Write rule files."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from normas.norms.clauses import Clause, clause_text, clauses_of, subterms
from normas.norms.engine.source import Source
from normas.norms.helpers import helpers_of
from normas.norms.norm import Norm
from normas.norms.vocabulary import Declaration, Vocabulary
from normas.prolog.terms import Term, Text, term_text

_WIDTH = 100


def rule_file(
    rules: Iterable[Declaration | Clause | Norm], comments: Mapping[str, Sequence[str]] = {}
) -> str:
    """One file. What a norm needs is written before it, unless the file has that already.

    Args:
        comments: The lines to put above a norm, by its id.
    """
    listed = list(rules)
    ids = {each.id for each in listed if isinstance(each, Norm)}
    written = [each for each in listed if isinstance(each, Clause)]
    declared = {(each.name, len(each.types)) for each in listed if isinstance(each, Declaration)}
    lines = []
    for each in listed:
        if isinstance(each, Declaration):
            lines.append(declaration_text(each))
        elif isinstance(each, Clause):
            lines.append(each.text)
        else:
            needed = [c for c in lacking(each, written, ids) if c.declared not in declared]
            written += needed
            lines += [clause.text for clause in needed]
            lines += ["", *comment(comments.get(each.id, ())), _broken(each)]
    return "".join(f"{line}\n" for line in lines)


def declarations_file(vocabulary: Vocabulary) -> str:
    """A rule file with these words, and no norms."""
    return rule_file(vocabulary.declarations.values())


def comment(lines: Iterable[str]) -> list[str]:
    """A name from a log may hold a line break, which would end the comment."""
    return [f"% {' '.join(line.split())}" for line in lines]


def _broken(norm: Norm) -> str:
    """A long norm has its words, and their source, on lines of their own."""
    said = [each for each in norm.options if each.name in ("text", "source")]
    if len(norm.text) <= _WIDTH or "\n" in norm.text or not said:
        return norm.text
    rest = norm.without("text", "source")
    opening = rest.text.removesuffix("]).") + ("," if rest.options else "")
    return opening + ",".join(f"\n     {term_text(each)}" for each in said) + "])."


def declaration_text(declared: Declaration) -> str:
    """A declaration as a rule file has it."""
    names = [f"_{n}" if name == "_" else name for n, name in enumerate(declared.parameters)]
    traits = [flag for flag in ("open", "internal") if getattr(declared, flag)]
    for name, kind in zip(names, declared.types, strict=True):
        if isinstance(kind, tuple):
            traits.append(f"{name}: one_of({term_text([*kind])})")
        elif kind != "agent":
            traits.append(f"{name}: {kind}")
    for trait in ("means", "simply", "if_shown", "unless_shown"):
        if text := getattr(declared, trait):
            traits.append(f"{trait}({term_text(Text(text))})")
    head = term_text(declared.name) + (f"({', '.join(names)})" if names else "")
    listed = f", [{', '.join(traits)}]" if traits else ""
    return f"{declared.kind}({head}, {term_text(Text(declared.template))}{listed})."


def lacking(
    norm: Norm, clauses: Sequence[Clause], ids: Iterable[str], file: str = ""
) -> list[Clause]:
    """Those of a norm's declarations, helpers and priorities that some rules do not have.

    Args:
        ids: The norms that there will be. A priority over any other is left out.
    """
    defined = {clause.helper or clause.declared for clause in clauses}
    priorities = {clause.term for clause in clauses if clause.term.name == "overrides"}
    known, found = {norm.id, *ids}, []
    for term in norm.support:
        clause = Clause(file, 1, "", term)
        if term.name == "overrides":
            is_lacking = term not in priorities and known.issuperset(term.args)
        else:
            is_lacking = (clause.helper or clause.declared) not in defined - {None}
        if is_lacking:
            found.append(as_clause(term, file))
    return found


def as_clause(term: Term, file: str = "") -> Clause:
    """The variables of a declaration are named in its sentence, so they keep their names."""
    if term.name not in ("action", "fact"):
        return Clause(file, 1, clause_text(term), term)
    return Clause(file, 1, f"{term.name}({', '.join(map(term_text, term.args))}).", term)


@lru_cache(maxsize=16)
def norms_in(sources: tuple[Source, ...]) -> dict[str, Norm]:
    """The norms of a rule set, each with the declarations, helpers and priorities that it needs."""
    clauses = clauses_of(sources)
    others = [clause for clause in clauses if not clause.norm]
    return {c.norm: Norm.of(c, _support(c, others)) for c in clauses if c.norm}


def _support(norm: Clause, clauses: Sequence[Clause]) -> list[Term]:
    called = helpers_of([norm.term], clauses)
    helpers = [clause.term for clause in clauses if clause.helper in called]
    used = {
        (part.name, len(part.args)) if isinstance(part, Term) else (part, 0)
        for part in subterms([norm.term, *helpers])
        if isinstance(part, Term | str)
    }
    declarations = [clause.term for clause in clauses if clause.declared in used]
    priorities = [c.term for c in clauses if c.term.name == "overrides" and norm.norm in c.atoms]
    return [*declarations, *helpers, *priorities]
