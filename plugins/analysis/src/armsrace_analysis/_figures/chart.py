"""A figure with its data, in the house style."""

import io
import warnings
from collections.abc import Callable

import attrs
import matplotlib as mpl
from matplotlib.figure import Figure

from armsrace import Table

_STYLE = {
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "font.size": 9,
    "grid.color": "#E8E8E8",
    "axes.axisbelow": True,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "armsrace",
    "text.parse_math": False,  # A name with dollar signs is a name.
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@attrs.frozen
class Chart:
    title: str
    caption: str
    data: Table
    size: tuple[float, float]
    """In inches."""
    draw: Callable[[Figure], object]

    def render(self, form: str) -> bytes:
        with mpl.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure, buffer = Figure(self.size, layout="constrained"), io.BytesIO()
            self.draw(figure)
            figure.savefig(buffer, format=form, dpi=150, metadata=_UNDATED.get(form))
        return buffer.getvalue()

    def csv(self) -> bytes:
        self.data.write_csv(text := io.StringIO())
        return text.getvalue().encode()


def shortened(name: str, most: int = 40) -> str:
    return name if len(name) <= most else f"{name[: most - 1]}…"
