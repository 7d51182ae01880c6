"""Self-contained pages: no scripts, no outside files, and all text escaped.

write_page("report.html", "Title", [
    Section("Result", ["A paragraph.", Facts({"Accuracy": 0.9}), Table(frame), Image(figure)]),
])
"""

import base64
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd

from graphgram._utils.files import PathLike, write_text
from graphgram.errors import InputError
from graphgram.report.tables import as_text, cell_text, numeric_columns

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DPI = 200
_CSS_PIXELS_PER_INCH = 130


@dataclass(frozen=True)
class Notice:
    """A paragraph that the reader must not miss."""

    text: str


@dataclass(frozen=True)
class Link:
    """A paragraph that leads to a file, by its path from the page's folder."""

    text: str
    path: str


@dataclass(frozen=True)
class Code:
    """Preformatted text. With a summary it is folded away under that line."""

    text: str
    summary: str = ""


@dataclass(frozen=True)
class Facts:
    """Names, each with its value."""

    values: Mapping[str, Any]


@dataclass(frozen=True)
class Table:
    """A frame under its column names. `formats` maps columns to formats such as ".3f"."""

    frame: pd.DataFrame
    caption: str = ""
    formats: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Image:
    """A matplotlib figure, or the path of a PNG file that `save_figure` wrote."""

    source: "Figure | PathLike"
    caption: str = ""


@dataclass(frozen=True)
class Drawing:
    """A small picture, as the text of an SVG or the bytes of a PNG. A caption keeps its lines."""

    source: str | bytes
    caption: str = ""
    title: str = ""


@dataclass(frozen=True)
class Gallery:
    """Drawings in a grid, each `width` pixels wide."""

    drawings: Sequence[Drawing]
    width: int = 220


@dataclass(frozen=True)
class Fold:
    """Blocks that are folded away under one line."""

    summary: str
    blocks: Sequence["Block"]
    open: bool = False


Block = str | Notice | Link | Code | Facts | Table | Image | Gallery | Fold


@dataclass(frozen=True)
class Section:
    """A heading and its blocks. A string is a paragraph."""

    title: str
    blocks: Sequence[Block]


def _embed(source: Any) -> dict[str, Any]:
    if hasattr(source, "savefig"):
        buffer = io.BytesIO()
        source.savefig(buffer, format="png", dpi=_DPI, bbox_inches="tight")
        png = buffer.getvalue()
    else:
        png = Path(source).read_bytes()
        if not (png.startswith(b"\x89PNG") and png[-8:-4] == b"IEND"):
            raise InputError(f"{source}: damaged figure. Delete it and run again.")
    pixels = int.from_bytes(png[16:20])  # the width, in the PNG header
    return {"data": base64.b64encode(png).decode(), "width": pixels * _CSS_PIXELS_PER_INCH // _DPI}


def _address(source: str | bytes) -> str:
    """A drawing as a data address. Shown as an image, an SVG can run and load nothing."""
    kind, data = ("svg+xml", source.encode()) if isinstance(source, str) else ("png", source)
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def write_page(
    path: PathLike,
    title: str,
    sections: Sequence[Section],
    intro: Sequence[Block] = (),
    command: str = "",
) -> None:
    """Write a page. `intro` stands under the title, and a long page gets a table of contents.

    The page records the `command` that wrote it, so that a later run knows it for its own.
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        kind=lambda block: "str" if isinstance(block, str) else type(block).__name__,
        address=_address,
        as_text=as_text,
        cell_text=cell_text,
        embed=_embed,
        numeric_columns=numeric_columns,
    )
    template = environment.get_template("page.html.jinja")
    write_text(path, template.render(title=title, sections=sections, intro=intro, command=command))
