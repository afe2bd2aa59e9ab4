"""Train a model with the Trainer of transformers, in steps that a later run can take up.

The Trainer's own checkpoints are pickles. So each round is a run of its own, and only the weights
are kept between rounds.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor
from transformers import PrinterCallback, Trainer, TrainerCallback, TrainingArguments

from normas.errors import NormasError
from normas.language_models.local.tunable import TunableModel
from normas.storage.files import write_over
from normas.storage.journal import digest

_CLAIMS_IN_A_FILE, _BATCH = 64, 8
_LEARNING_RATE = 6e-5

# Called with what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


class Stored(NamedTuple):
    """Where the lower layers' reading of one claim is."""

    file: Path
    key: str

    def load(self) -> Tensor:
        """A row for each token."""
        with safe_open(self.file, "pt") as tensors:
            return tensors.get_tensor(self.key)


class Target(NamedTuple):
    """What should be said of a claim. With no `no`, a no and a neither are equally right."""

    states: Stored
    yes: float
    no: float | None
    weight: float


def read_once(
    tunable: TunableModel,
    claims: Sequence[Any],
    keys: Sequence[str],
    work: Path,
    progress: Progress,
) -> list[Stored | None]:
    """Put each claim through the lower layers, unless an earlier run has. None is too long."""
    found: list[Stored | None] = []
    for start in range(0, len(claims), _CLAIMS_IN_A_FILE):
        own = keys[start : start + _CLAIMS_IN_A_FILE]
        file = work / f"states-{digest(own)[:16]}.safetensors"
        if not file.exists():
            states = tunable.states(claims[start : start + _CLAIMS_IN_A_FILE])
            read = {key: each for key, each in zip(own, states, strict=True) if each is not None}
            write_over(file, save(read))
            progress("reading the claims", start + len(own), len(claims))
        stored = _tensors_in(file)
        found += [Stored(file, key) if key in stored else None for key in own]
    return found


def chances(tunable: TunableModel, claims: Sequence[Stored]) -> list[float]:
    """The probability of a yes to each claim."""
    found = []
    with torch.no_grad():
        for start in range(0, len(claims), _BATCH):
            logits = tunable.logits(**_padded(claims[start : start + _BATCH]))
            found += logits.softmax(1)[:, 0].tolist()
    return found


def train(
    tunable: TunableModel,
    targets: Sequence[Target],
    rounds: int,
    seed: int,
    work: Path,
    progress: Progress,
) -> None:
    """Go through the targets so many times, at a rate that falls from round to round."""
    examples = digest([(each.states.key, *each[1:]) for each in targets])[:16]
    for number in range(1, rounds + 1):
        file = work / f"weights-{examples}-{number}.safetensors"
        if not file.exists():
            arguments = TrainingArguments(
                str(work),
                num_train_epochs=1,
                per_device_train_batch_size=_BATCH,
                learning_rate=_LEARNING_RATE * (rounds - number + 1) / rounds,
                warmup_steps=0.1,
                seed=seed + number,
                save_strategy="no",
                logging_strategy="no",
                report_to="none",
                disable_tqdm=True,
                dataloader_pin_memory=False,
                remove_unused_columns=False,
            )
            arguments._n_gpu = min(1, arguments.n_gpu)  # the model is on one device
            told = _Told(progress, f"round {number} of {rounds}")
            trainer = Trainer(_Loss(tunable), arguments, _batch, list(targets), callbacks=[told])
            trainer.remove_callback(PrinterCallback)
            trainer.train()
            # Rounded as they will be saved, so that what is measured is what the user gets.
            write_over(file, save({n: w.detach().half().cpu() for n, w in tunable.trained.items()}))
        for name, weights in _tensors_in(file).items():
            tunable.trained[name].data.copy_(weights)


def _tensors_in(file: Path) -> dict[str, Tensor]:
    try:
        return dict(load_file(file))
    except SafetensorError:
        raise NormasError(f"{file}: it is damaged; delete it, and it is made again") from None


def _padded(claims: Sequence[Stored]) -> dict[str, Tensor]:
    states = [claim.load() for claim in claims]
    marks = [torch.ones(len(each), dtype=torch.long) for each in states]
    pad = torch.nn.utils.rnn.pad_sequence
    return {"states": pad(states, batch_first=True), "mask": pad(marks, batch_first=True)}


def _batch(targets: Sequence[Target]) -> dict[str, Tensor]:
    shares = []
    for _, yes, no, weight in targets:
        rest = (0, 0, 1 - yes) if no is None else (no, max(0, 1 - yes - no), 0)
        shares.append([weight * share for share in (yes, *rest)])
    return _padded([each.states for each in targets]) | {"shares": torch.tensor(shares)}


class _Loss(torch.nn.Module):  # type: ignore[misc]
    """The cross-entropy over yes, no, neither, and either of the last two."""

    def __init__(self, tunable: TunableModel) -> None:
        super().__init__()
        self._tunable = tunable
        self.weights = torch.nn.ParameterList(tunable.trained.values())

    def forward(self, states: Tensor, mask: Tensor, shares: Tensor) -> dict[str, Tensor]:
        each = self._tunable.logits(states, mask).log_softmax(1)
        answers = torch.cat([each, each[:, 1:].logsumexp(1, keepdim=True)], 1)
        return {"loss": -(shares * answers).sum(1).mean()}


class _Told(TrainerCallback):  # type: ignore[misc]
    def __init__(self, progress: Progress, stage: str) -> None:
        self._progress, self._stage = progress, stage

    def on_step_end(self, _arguments: Any, state: Any, _control: Any, **_: Any) -> None:
        self._progress(self._stage, state.global_step, state.max_steps)
