"""The suite in which the rules are hard, on problems that are written here."""

import pytest

import normas
from normas import NormasError
from tests.helpers import completion, prompt_of, reading

STORY = "Ann flies Business from Lyon to Boston for $900, with a 40 x 20 x 10 inch case of 60 lbs."
INFO = {
    "base_price": 900,
    "customer_class": "Business",
    "routine": "Europe",
    "direction": 1,
    "bag_list": [{"id": 1, "name": "case", "size": [40, 20, 10], "weight": 60}],
}
# The bag is complimentary, and may weigh 70 lbs. At 70 inches it pays the oversize fee.
PROBLEM = {"prompt": STORY, "info": INFO, "total": 1050}
READ = {
    "cabin(Ann, business)": "flies Business",
    "flight(Lyon, France, Boston, the United States)": "from Lyon to Boston",
    "bag(1, 40, 20, 10, 60)": "40 x 20 x 10 inch case of 60 lbs",
    "ticket(Ann, $900)": "for $900",
}


@pytest.fixture
def data(write):
    write("airline/reference_rules.txt", "| Oversize      | $150 |")
    write("airline/problems/comp_0.jsonl", [PROBLEM])
    return "airline"


def accuracies(data, model):
    results = normas.bench("airline", data=data, model=model).results
    return {each["method"]: each["metrics"]["accuracy"] for each in results}


@pytest.mark.parametrize(
    ("working", "is_right"),
    [
        ("The total is $900 + $150.\nThe total cost is **$1,050**.", 1),
        ("The total cost is $900 + $150 = $1,050.", 1),
        ("Total: $1050.00", 1),
        ("The total cost is $1,150.", 0),
    ],
)
def test_the_model_reads_and_the_rules_add_up(server, data, working, is_right):
    server.respond = lambda sent: completion(
        reading(READ, ["Ann"]) if "response_format" in sent else working
    )
    assert accuracies(data, "openai:m") == {"hybrid": 1, "direct": is_right, "logic": 1}
    hybrid, direct = map(prompt_of, server.requests)
    assert ("150" in hybrid, "| Oversize | $150 |" in direct, "1050" in direct) == (
        False,
        True,
        False,
    )


def test_a_reading_that_lacks_the_bags_gives_no_total(server, data):
    shown = {fact: words for fact, words in READ.items() if "bag" not in fact}
    server.respond = lambda sent: completion(
        reading(shown, ["Ann"]) if "response_format" in sent else "Total: 1"
    )
    hybrid, *_ = normas.bench("airline", data=data, model="openai:m").results
    assert hybrid["metrics"]["coverage"] == 0


def test_a_price_is_a_number_in_any_spelling(data, write):
    def priced(price):
        row = PROBLEM | {"info": PROBLEM["info"] | {"base_price": price}}
        write("airline/problems/comp_0.jsonl", [row])
        return accuracies(data, "oracle")

    assert priced(float(PROBLEM["info"]["base_price"])) == {"logic": 1}
    with pytest.raises(NormasError, match=r"comp_0\.jsonl:1: .*'n/a' is not a number"):
        priced("n/a")


def test_the_suite_says_what_it_needs(data, write, tmp_path):
    assert accuracies(data, "oracle") == {"logic": 1}
    with pytest.raises(NormasError, match="needs a chat model"):
        accuracies(data, "local")
    (tmp_path / "airline/reference_rules.txt").unlink()
    with pytest.raises(NormasError, match=r"needs reference_rules\.txt"):
        accuracies(data, "openai:m")
    for row, cause in (({"total": None}, "has no total"), ({"info": {"a": 1}}, "info is not")):
        write("airline/problems/comp_0.jsonl", [PROBLEM | row])
        with pytest.raises(NormasError, match=rf"comp_0\.jsonl:1: .*{cause}"):
            accuracies(data, "oracle")
