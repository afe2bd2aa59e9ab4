"""Write a tuned model to its folder."""

from pathlib import Path
from typing import Any

from normas.errors import NormasError


def save_model(model: Any, preprocessor: Any, work: Path, folder: Path) -> None:
    """Write it in half precision, after which it is not to be used.

    Its configuration comes last, so a folder that has one is whole.
    """
    draft = work / "model"
    try:
        model.half().save_pretrained(draft)
        preprocessor.save_pretrained(draft)
        for file in sorted(draft.iterdir(), key=lambda file: file.name == "config.json"):
            file.replace(folder / file.name)
    except Exception as cause:  # safetensors and tokenizers raise kinds of their own
        raise NormasError(f"{folder}: the model cannot be written: {cause}") from None
