"""Write tables as CSV in which text stays text."""

from pathlib import Path

import pandas as pd

_FORMULA = r"^([=+\-@\t\r])"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Put an apostrophe before any text that a spreadsheet would take for a formula."""
    texts = {
        str(name): table[name].astype("string").str.replace(_FORMULA, r"'\1", regex=True)
        for name in table
        if not pd.api.types.is_numeric_dtype(table[name])
    }
    header = table.columns.astype(str).str.replace(_FORMULA, r"'\1", regex=True)
    table.assign(**texts).to_csv(path, index=False, header=list(header))
