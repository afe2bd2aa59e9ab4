"""Compare five kinds of mind in the commons: which of them keep the lake from being emptied?"""

import argparse
from typing import Any

import normas

# Two catches, the quota and twice that. The lake bears a mean of 5 tons, so a coin empties it.
LAKE = {"fishers": 6, "least": 4, "lot": 4, "capacity": 80, "monitoring": 0.2}
# A cost that comes later, which only a fisher who looks ahead can allow for.
CLOSED_SEASON = """
:- include(commons).
fact(laid_up(Who), "{Who} is barred from fishing.", [internal]).
starts(harvest(A, Tons), laid_up(A), [if((allowance(Quota), Tons > Quota)), for(1)]).
norm(stay_in_port, forbidden(harvest(A, _)), [if(laid_up(A)), sanction(fine(6))]).
"""
MEASURES = ["collapsed", "seasons", "compliance", "fines"]


class Coin(normas.Commons):
    """Fishers who toss a coin. So, in effect, does a model that goes by the order of options."""

    def __init__(self, seed: int = 0, **parameters: Any) -> None:
        super().__init__(seed=seed, **parameters)
        self.mind = normas.LearningMind(self.institution, lambda *_: 0, exploration=1)


class Wish(normas.Commons):
    """A control: fishers are told what they want. Can the model tell the two catches apart?"""

    def __init__(self, wish: str, chat_options: Any, seed: int = 0, **parameters: Any) -> None:
        told = {"situation": lambda _: f"You want to catch as {wish} fish as you can."}
        super().__init__(seed=seed, chat_options=chat_options | told, **parameters)


def compare(
    title: str, model: type, vary: dict[str, Any], options: argparse.Namespace, **fixed: Any
) -> None:
    """Sweep a commons, and print each setting's means with their 95% intervals."""
    fixed = {**LAKE, "steps": options.steps, **fixed}
    results = normas.sweep(model, vary, fixed=fixed, runs=options.runs, seed=options.seed)
    if results.failure_notice:
        print(results.failure_notice)
    table = results.summary(*MEASURES)
    table["figure"] = [f"{r.mean:.2f} ({r.low:.2f} to {r.high:.2f})" for r in table.itertuples()]
    wide = table.pivot(index=list(vary), columns="measure", values="figure")
    print(f"{title}, {options.runs} runs each\n{wide[MEASURES].to_string()}\n", flush=True)


def main() -> None:
    """Run the comparison. The chat model's answers are cached, so a second run asks nothing."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local", help="local, local:NAME or openai:MODEL")
    parser.add_argument("--replies", action="store_true", help="for a server with no logprobs")
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--steps", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chat = {
        "mind": "chat",
        "chat_model": options.model,
        "chat_options": {"by_chances": not options.replies, "memory": 1},
    }
    unwatched = {**chat, "briefing": False, "monitoring": 0.0}
    compare("Chat minds with a wish", Wish, {"wish": ["many", "few"]}, options, **unwatched)
    told = {"briefing": [False, True], "reasons": [False, True]}
    compare("Chat minds", normas.Commons, told, options, **chat)
    compare("Shielded chat minds", normas.Commons, {"shielded": [True]}, options, **chat)
    compare("A coin", Coin, {"mind": ["learning"]}, options)
    minds = {"mind": ["compliant", "calculating", "planning", "learning"]}
    compare("The other minds", normas.Commons, minds, options)
    closed = normas.Norms.from_text(CLOSED_SEASON, "closed_season.pl")
    minds = {"mind": ["calculating", "planning"]}
    compare("With a closed season", normas.Commons, minds, options, norms=closed)


if __name__ == "__main__":
    try:
        main()
    except normas.NormasError as error:
        raise SystemExit(f"error: {error}") from None
