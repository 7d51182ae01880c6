"""The look of every figure: colour-blind-safe, and legible in one column of a journal."""

from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from graphgram._utils.files import PathLike, atomic, printable

# Okabe and Ito's palette, without its pale yellow.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#777777")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
COLUMN = (3.5, 2.7)  # inches
PAGE = (7.2, 2.9)
DPI = 200

_PARAMETERS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 9,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "grid.color": "0.9",
    "legend.fontsize": 7,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "pdf.fonttype": 42,
}


def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = COLUMN, **options: Any
) -> tuple[Figure, Any]:
    """As `pyplot.subplots`, with no window. It sets the style for the rest of the process."""
    mpl.rcParams.update(_PARAMETERS)
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def series(index: int) -> dict[str, Any]:
    """A colour and a marker for the index-th line, so that lines differ in grey print too."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def plain(text: object) -> str:
    """Users' text for a label, which matplotlib must not read as mathematics."""
    return printable(str(text)).replace("$", r"\$")


def save_figure(figure: Figure, stem: PathLike, *, recorded: bool = False) -> None:
    """Write `stem`.pdf and `stem`.png. `recorded` marks them as drawn from the recorded run."""
    if recorded:
        figure.text(1, 0, "Drawn from the recorded run", ha="right", va="top", size=6, color="0.35")
    for suffix, metadata in ((".pdf", {"CreationDate": None}), (".png", {})):
        with atomic(f"{stem}{suffix}") as scratch:
            figure.savefig(
                scratch, dpi=DPI, bbox_inches="tight", pad_inches=0.04, metadata=metadata
            )
