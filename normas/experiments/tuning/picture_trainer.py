"""Fit probes on the vision model's states to some examples about pictures, and save them."""

import io
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV

from normas.errors import NormasError
from normas.experiments.tuning.examples import TOO_FEW, TrainingExample
from normas.experiments.tuning.saving import save_model
from normas.language_models.local.vision import VisionModel
from normas.perception.local.pictures import picture_claim
from normas.perception.local.probes import ANYONE, Probes, Vector, View, claim_of, states_of
from normas.storage.files import write_over
from normas.storage.journal import digest

_FOLDS = 3
_MOST_DIRECTIONS = 200
_PENALTIES = {"C": [1.0, 10.0, 100.0, 1_000.0, 10_000.0]}

# For each sentence and view, the people of whom it is true. A view may have none.
_Truths = dict[str, dict[View, set[tuple[int, ...]]]]
_Key = tuple[str, int]


@dataclass
class PictureTrainer:
    """The model stays as it is, so each picture is read once. `work` keeps those readings."""

    model: str
    work: Path
    progress: Callable[[str, int, int], None]

    def __post_init__(self) -> None:
        self._vision, self._probes = VisionModel(self.model), Probes.of(self.model)
        self._states: dict[View, Vector] = {}

    def train(
        self, taught: Sequence[TrainingExample], tested: Sequence[TrainingExample]
    ) -> list[tuple[bool, bool, bool]]:
        """Fit, and return for each tested claim the truth, and the answers before and after."""
        truths = _learnable(taught)
        if not (truths and tested):
            raise NormasError(f"{TOO_FEW}, and a sentence must be true in {_FOLDS} pictures")
        views = list(dict.fromkeys(view for own in truths.values() for view in own))
        for done, view in enumerate(views, 1):
            self._read(view)
            self.progress("reading the pictures", done, len(views))
        earlier, fitted = self._probes, self._of_anyone(truths) | self._of_whom(truths)
        self._probes = Probes(earlier.weights | fitted)
        results = []
        for example in sorted(tested, key=lambda example: example.question.batch_order()):
            before = after = self._says(earlier, example)
            if self._probes.knows(claim_of(example.question)):
                after = self._says(self._probes, example)
            results.append((example.is_true, before, after))
            self.progress("testing", len(results), len(tested))
        return results

    def _says(self, probes: Probes, example: TrainingExample) -> bool:
        if probes.knows(claim := claim_of(example.question)):
            return probes.chance(claim, self._read(claim.view)) >= 0.5
        return self._vision.whether(*picture_claim(example.question)).yes >= 0.5

    def _read(self, view: View) -> Vector:
        if view not in self._states:
            key = digest([VisionModel.view_key(view.picture, view.crop), view.people])
            file = self.work / f"states-{key[:16]}.npy"
            if not file.exists():
                np.save(data := io.BytesIO(), states_of(self._vision, view))
                write_over(file, data.getvalue())
            try:
                self._states[view] = np.load(file)
            except (ValueError, EOFError):
                raise NormasError(f"{file}: it is damaged; delete it") from None
        return self._states[view]

    def _of_anyone(self, truths: _Truths) -> dict[_Key, Vector]:
        weights: dict[_Key, Vector] = {}
        space = _Space([states[0] for states in self._states.values()])
        for sentence, own in truths.items():
            rows = space.reduced([self._states[view][0] for view in own])
            weights[sentence, ANYONE] = space.restored(*_fitted(rows, [*map(bool, own.values())]))
        return weights

    def _of_whom(self, truths: _Truths) -> dict[_Key, Vector]:
        """A sentence has few examples of who does it, so those with as many people share theirs.

        Each probe is one pooled part, and a departure from that of its own.
        """
        pools: dict[tuple[int, int], list[tuple[str, Vector, bool]]] = defaultdict(list)
        for sentence, own in truths.items():
            for view, true in own.items():
                for place, who in enumerate(zip(*true, strict=True), 1):
                    people = enumerate(self._states[view][1:], 1)
                    examples = [(sentence, states, row in who) for row, states in people]
                    pools[len(min(true)), place] += examples
        weights: dict[_Key, Vector] = {}
        for (_, place), pool in pools.items():
            sentences, states, labels = zip(*pool, strict=True)
            space, distinct = _Space(states), sorted(set(sentences))
            rows = space.reduced(states)
            own_rows = [rows * np.equal(sentences, each)[:, None] for each in distinct]
            slopes, bias = _fitted(np.hstack([rows, *own_rows]), labels)
            pooled, *departures = np.split(slopes, 1 + len(distinct))
            for sentence, departure in zip(distinct, departures, strict=True):
                weights[sentence, place] = space.restored(pooled + departure, bias)
        return weights

    def save(self, folder: Path) -> None:
        """The model as it was, with the probes beside it."""
        self._probes.save(folder)
        save_model(self._vision.model, self._vision.processor, self.work, folder)


def _learnable(examples: Sequence[TrainingExample]) -> _Truths:
    """The truths of the sentences that hold in enough pictures for each fold to have one."""
    truths: _Truths = defaultdict(lambda: defaultdict(set))
    for example in examples:
        claim = claim_of(example.question)
        true_of = truths[claim.sentence][claim.view]  # left empty, it is a false example
        if example.is_true:
            true_of.add(claim.named)
    return {
        sentence: by_view
        for sentence, by_view in truths.items()
        if sum(1 for true_of in by_view.values() if true_of) >= _FOLDS
    }


class _Space:
    """The main directions in which some states differ, scaled so that their variance is 1."""

    def __init__(self, states: Sequence[Vector]) -> None:
        rows = np.stack(states)
        found = PCA(min(_MOST_DIRECTIONS, *rows.shape), svd_solver="full").fit(rows)
        spread = max(1e-9, float(np.sqrt(found.explained_variance_.sum())))
        self._mean, self._directions = found.mean_, found.components_ / spread

    def reduced(self, states: Sequence[Vector]) -> Vector:
        return np.asarray((np.stack(states) - self._mean) @ self._directions.T)

    def restored(self, slopes: Vector, bias: float) -> Vector:
        """A probe's weights on the states themselves."""
        weights = slopes @ self._directions
        return np.append(weights, bias - weights @ self._mean).astype(np.float32)


def _fitted(rows: Vector, labels: Sequence[bool]) -> tuple[Vector, float]:
    """The slopes and the bias. Where nearly all are true, there is only that rate to learn."""
    true, false = sum(labels), len(labels) - sum(labels)
    if min(true, false) < _FOLDS:
        return np.zeros(rows.shape[1], np.float32), float(np.log((true + 1) / (false + 1)))
    regression = LogisticRegression(max_iter=2_000)
    search = GridSearchCV(regression, _PENALTIES, scoring="neg_log_loss", cv=_FOLDS)
    best = search.fit(rows, labels).best_estimator_
    return best.coef_[0], float(best.intercept_[0])
