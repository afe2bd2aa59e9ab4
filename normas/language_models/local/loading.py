"""Load Hugging Face models by name or from a folder, onto a GPU if there is one."""

import os
import subprocess
import sys
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from filelock import FileLock

from normas.errors import NormasError

# After a model's name, this keeps its weights in half the memory. On a processor with
# instructions for that format it is also several times faster, and on any other it is slow.
HALF = "@bfloat16"


def require_local_extra() -> None:
    """Have torch and transformers installed under `./run`, and otherwise say what to install."""
    if not _has_local_extra() and (script := os.environ.get("NORMAS_RUN_SCRIPT")):
        with FileLock(Path(sys.prefix, "install.lock")):  # a sweep's workers may all come here
            subprocess.run([script, "--local", "true"], check=False)
        invalidate_caches()
    if not _has_local_extra():
        raise NormasError(
            "local models need the local extra: run pip install '.[local]' in a clone of normas, "
            "or use --model oracle"
        )


def _has_local_extra() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def model_identity(chosen: str) -> str:
    """A folder's weights can be replaced, so its name alone does not say which model it is."""
    if chosen.endswith(HALF):
        return model_identity(chosen.removesuffix(HALF)) + HALF
    folder = Path(chosen)
    if not folder.is_dir():
        return chosen
    files = [file.stat() for file in folder.iterdir()]
    changed = max((file.st_mtime_ns for file in files), default=0)
    return f"{folder.resolve().name}@{sum(file.st_size for file in files)}.{changed}"


def _transformers() -> Any:
    require_local_extra()
    import transformers

    transformers.logging.set_verbosity_error()
    return transformers


def load_part(kind: str, name: str, **options: Any) -> Any:
    """Call `transformers.<kind>.from_pretrained`, on what is downloaded already if that will do."""
    loader, name = getattr(_transformers(), kind), name.removesuffix(HALF)
    try:
        try:
            return _whole(loader.from_pretrained(name, local_files_only=True, **options))
        except (OSError, ValueError):
            return _whole(loader.from_pretrained(name, **options))
    except Exception as cause:  # the hub and each model raise kinds of their own
        reason = str(cause).strip().split("\n")[0]
        raise NormasError(f"the model {name} cannot be loaded: {reason}") from None


def _whole(part: Any) -> Any:
    """From a model's config alone, transformers makes a tokenizer that knows no word."""
    tokenizer = getattr(part, "tokenizer", part)
    if isinstance(tokenizer, _transformers().PreTrainedTokenizerBase) and (
        tokenizer.encode("one") == tokenizer.encode("two")
    ):
        raise ValueError("its tokenizer's files are missing")
    return part


def load_tokenizer(name: str) -> Any:
    """A model's tokenizer."""
    return load_part("AutoTokenizer", name)


def load_model(kind: str, name: str, **options: Any) -> Any:
    """A model that computes in float32, unless its name says otherwise.

    Only safetensors are read, never a pickle.
    """
    model, report = load_part(
        kind, name, use_safetensors=True, dtype="auto", output_loading_info=True, **options
    )
    import torch

    if missing := sorted(report["missing_keys"]):
        raise NormasError(f"the model {name} is not of the kind needed: it has no {missing[0]}")
    is_half = name.endswith(HALF)
    if is_half:
        # Buffers stay as they are: the frequencies of rotary positions need their precision.
        for parameter in model.parameters():
            parameter.data = parameter.data.bfloat16()
    if torch.cuda.is_available() or torch.backends.mps.is_available():
        device = "cuda" if torch.cuda.is_available() else "mps"
        return (model if is_half else model.float()).to(device).eval()
    if is_half or kind != "AutoModelForSequenceClassification":
        return (model if is_half else model.float()).eval()
    # The word table stays as it is on disk, where only the rows that are used take memory.
    words = model.get_input_embeddings()
    for module in model.modules():
        if getattr(module, "weight", None) is words.weight and isinstance(
            module, torch.nn.Embedding
        ):
            module.register_forward_hook(lambda _module, _ids, rows: rows.float())
    for parameter in model.parameters():
        if parameter is not words.weight:
            parameter.data = parameter.data.float()
    return model.eval()
