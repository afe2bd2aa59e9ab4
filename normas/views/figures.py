"""Empty figures, made without pyplot so that a notebook's own state is left alone."""

import io

from matplotlib.figure import Figure


class _Figure(Figure):
    """A notebook shows a plain figure only once pyplot has drawn one."""

    def _repr_png_(self) -> bytes:
        self.savefig(data := io.BytesIO(), format="png")
        return data.getvalue()


def new_figure(height: float = 3.6, width: float = 7.5) -> Figure:
    """An empty figure, of a size in inches."""
    return _Figure(figsize=(width, height), layout="constrained")


def plain(label: object) -> str:
    """Matplotlib would read dollar signs as mathematics, and hide a label that starts with _."""
    return str(label).replace("$", r"\$").replace("_", " ")
