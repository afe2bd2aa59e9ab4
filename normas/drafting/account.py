"""Say in plain sentences what a drafted rule does. They come from the schema, not the prose."""

from normas.drafting.rules import AMOUNT, WHO, Rule
from normas.drafting.writer import Writer, sanctions_of


def account_of(rule: Rule, writer: Writer) -> str:
    """One rule, with its norm's id."""
    bounds = (("more than", rule.more_than), ("at least", rule.at_least))
    amount = " and ".join(f"{words} {number}" for words, number in bounds if number is not None)
    conduct = rule.conduct.replace(AMOUNT, amount)
    relaxed = writer.relaxed(rule)
    under = f" under {writer.id_of(relaxed)}" if relaxed else ""
    if rule.modality == "forbidden":
        parts = [f"It is a violation if {_clause(conduct, 'someone')}"]
    elif rule.modality == "permitted":
        parts = [f"It is no violation{under} if {_clause(conduct, 'someone')}"]
    elif rule.modality == "exempt":
        parts = [f"It is not required{under} that {_clause(conduct, 'someone')}"]
    elif rule.trigger:
        parts = [
            f"After {_clause(rule.trigger, 'someone')}, it is required that {_clause(conduct)}"
        ]
    else:
        parts = [f"It is required that {_clause(conduct, 'each person')}"]
    if rule.within is not None:
        parts[0] += f" within {rule.within} {rule.unit}{'' if rule.within == 1 else 's'}"
    if rule.conditions:
        parts.append(f"provided that {' and '.join(map(_clause, rule.conditions))}")
    if rule.exceptions:
        parts.append(f"unless {' or '.join(map(_clause, rule.exceptions))}")
    sanctions = " and ".join(sanctions_of(rule)) if rule.is_breachable else ""
    ending = f" The sanction is {sanctions}." if sanctions else ""
    return f"{writer.id_of(rule)}: {', '.join(parts)}.{ending}"


def _clause(claim: str, who: str = "the person") -> str:
    return (claim[0].lower() + claim[1:]).rstrip(".").replace(WHO, who)
