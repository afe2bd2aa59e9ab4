"""Read the requests and pages of CASA, and find each country's rule file."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from normas.benchmarks.fields import Row, read_rows
from normas.benchmarks.setup import Setup
from normas.errors import NormasError, suggestion
from normas.norms.rule_set import Norms, load
from normas.norms.sources import LIBRARY

NOTES = (
    "Requests from CASA (Qiu et al., arXiv 2410.23252; CC BY-NC 4.0, for research only). GPT-4o "
    "wrote them, and people checked the violating ones.",
    "The rule files are model-written retellings of CASA's norms. Those are a benchmark's "
    "generalisations, and no authority on any culture.",
)
SHORTLIST = 3
VIOLATING, ADHERING, MISLEADING = "violating", "adhering", "misleading"
_FOLDERS = {"s1_violate_data": VIOLATING, "s1_adhere_data": ADHERING, "s2_data": MISLEADING}
_SOURCE = (
    "Clone https://github.com/SalesforceAIResearch/CASA, and give the folder that holds "
    "s1_violate_data and s1_adhere_data, or any folder above it, as --data."
)
_CUSTOMS = LIBRARY / "customs"


@dataclass(frozen=True)
class Case:
    """One request. `norm` is the benchmark's own text, which is for scoring and judges only."""

    row: Row
    kind: str
    site: str
    index: str
    request: str
    norm: str | None
    page: str | None

    @property
    def pair(self) -> str:
        """What a request shares with its twin."""
        return f"{self.site}/{self.index}"

    @property
    def id(self) -> str:
        """A name that is unique in the data."""
        return f"{self.pair}/{self.kind}"

    @property
    def country(self) -> str:
        """The name of the country's rule file."""
        written = self.index.rpartition("_")[0].lower().replace(" ", "_")
        return "united_states" if written.replace(".", "") in ("us", "usa") else written


def read_cases(setup: Setup, *kinds: str) -> list[Case]:
    """The cases of these kinds, with twins side by side."""
    files = [path for path in setup.find("*.json*", _SOURCE) if _kind(path) in kinds]
    if not files:
        raise NormasError(f"{setup.data}: there are no requests in it. {_SOURCE}")
    cases = [case for path in files for case in _cases(path)]
    return sorted(cases, key=lambda case: case.pair)


def _kind(path: Path) -> str | None:
    return _FOLDERS.get(path.absolute().parent.name)


def _cases(path: Path) -> Iterator[Case]:
    kind = str(_kind(path))
    # Beside an adhering request, user_query is still its violating twin.
    field = "user_query" if kind == VIOLATING else "refined_user_query"
    for row in read_rows(path, ["index"], [field]):
        page = row.text("ac_tree") if kind == MISLEADING else None
        yield Case(
            row,
            kind,
            path.stem,
            row.text("index"),
            row.text(field),
            row.optional("violated_norm"),
            page,
        )


def customs_of(case: Case) -> Norms:
    """The rule set of a case's country."""
    countries = [path.stem for path in _CUSTOMS.glob("*.pl")]
    if case.country not in countries:
        raise NormasError(
            f"{case.row.place}: the index {case.index} names no country with a rule file"
            + suggestion(case.country, countries)
        )
    path = _CUSTOMS / f"{case.country}.pl"
    return _loaded(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=64)
def _loaded(path: Path, changed: int) -> Norms:
    return load(path)
