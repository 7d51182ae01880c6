"""One table as TSV, Markdown, LaTeX and JSON, with text that stays text in each."""

import json
import re
import textwrap
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike, write_text
from graphgram.errors import InputError

FORMAT_VERSION = 1
RECORDED = "Drawn from the recorded run, not computed here."

_SENTENCE = 40  # characters
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_GREEK = {
    **{"Δ": "Delta", "β": "beta", "δ": "delta", "ε": "epsilon", "η": "eta", "λ": "lambda"},
    **{"μ": "mu", "π": "pi", "ρ": "rho", "ω": "omega", "ϑ": "vartheta"},
    **{"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "√": "surd", "·": "cdot"},
}
_LATEX = {
    **{char: rf"\{char}" for char in "&%$#_{}"},
    **{char: rf"$\{name}$" for char, name in _GREEK.items()},
    **{char: f"${char}$" for char in "<>|"},
    **{char: f"{{{char}}}" for char in "[]*"},  # these have a meaning after a row's end
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "−": "$-$",
}


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    A lone carriage return becomes a line feed, as Python's CSV writer would leave it unquoted.
    """
    formula = text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@"))
    text = re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text
    return f"'{text}" if formula and not _NUMBER.fullmatch(text.strip()) else text


def markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(char, char) for char in " ".join(text.split()))


def cell_text(value: Any, spec: str | None = None) -> str:
    """A value for people to read. `spec` is a format such as ".3f"; a missing value is empty."""
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, Real):
        return str(value)
    if spec is None:
        number = float(value)
        whole = isinstance(value, Integral) or (number.is_integer() and abs(number) < 1e6)
        spec = ".0f" if whole else ".4g"
    return format(float(value), f"z{spec}")


def as_text(frame: pd.DataFrame, formats: Mapping[str, str] | None = None) -> pd.DataFrame:
    """The frame with every cell formatted."""
    specs = [(formats or {}).get(name) for name in frame.columns]
    rows = [list(map(cell_text, row, specs)) for row in frame.itertuples(index=False)]
    return pd.DataFrame(rows, columns=[str(name) for name in frame.columns], dtype=object)


def numeric_columns(cells: pd.DataFrame) -> list[bool]:
    """Which columns of formatted cells hold numbers, and so align to the right."""
    return [
        all(not cell or _NUMBER.match(cell) for cell in cells.iloc[:, column])
        for column in range(cells.shape[1])
    ]


def write_tsv(frame: pd.DataFrame, path: PathLike) -> None:
    """Write at full precision, safe to open in a spreadsheet."""
    safe = frame.rename(columns=lambda name: spreadsheet_text(str(name)))
    for name in safe.select_dtypes(exclude=["number", "bool"]).columns:
        safe[name] = [spreadsheet_text(v) if isinstance(v, str) else v for v in safe[name]]
    write_text(path, safe.to_csv(sep="\t", index=False, lineterminator="\n"))


def write_table(
    frame: pd.DataFrame,
    stem: PathLike,
    *,
    title: str = "",
    note: str = "",
    headers: Mapping[str, str] | None = None,
    formats: Mapping[str, str] | None = None,
    recorded: bool = False,
) -> None:
    """Write `stem`.tsv with every column, and `stem`.md and `stem`.tex for people.

    `stem`.json holds what people see, for `read_table`.

    `headers` maps the columns that people see, in order, to their headings; by default they see
    all. `formats` maps columns to formats such as ".3f". `recorded` marks all of the files as
    drawn from the recorded run.
    """
    source = "recorded" if recorded else "computed"
    write_tsv(frame.assign(source=source, format_version=FORMAT_VERSION), f"{stem}.tsv")
    shown = frame.drop(columns="format_version", errors="ignore")
    cells = as_text(shown[list(headers)] if headers else shown, formats)
    if headers:
        cells.columns = list(headers.values())
    title = title or Path(stem).name
    note = f"{RECORDED} {note}".strip() if recorded else note
    write_text(f"{stem}.md", _markdown(cells, title, note))
    write_text(f"{stem}.tex", _latex(cells, title, note))
    stored = {"format_version": FORMAT_VERSION, "title": title, "note": note}
    stored |= {"columns": list(cells.columns), "rows": cells.to_numpy().tolist()}
    write_text(f"{stem}.json", json.dumps(stored, ensure_ascii=False) + "\n")


def read_table(path: PathLike) -> tuple[str, str, pd.DataFrame]:
    """The title, the note and the formatted cells, from the JSON file that `write_table` wrote."""
    try:
        stored = json.loads(Path(path).read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            raise ValueError("another format")
        cells = pd.DataFrame(stored["rows"], columns=stored["columns"], dtype=object)
        return stored["title"], stored["note"], cells
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: damaged table. Delete it and run again.") from error


def _markdown(cells: pd.DataFrame, title: str, note: str) -> str:
    header, *rows = (
        "| " + " | ".join(map(markdown_text, row)) + " |"
        for row in [cells.columns, *cells.to_numpy()]
    )
    rule = "|" + "".join("--:|" if right else "---|" for right in numeric_columns(cells))
    parts = [f"# {markdown_text(title)}", markdown_text(note), "\n".join([header, rule, *rows])]
    return "\n\n".join(filter(None, parts)) + "\n"


def _latex(cells: pd.DataFrame, title: str, note: str) -> str:
    """Headings wrap to the width of their columns, and a wide table gets smaller type.

    Columns of sentences wrap too, and share the room that the others leave.
    """
    sides = ["r" if right else "l" for right in numeric_columns(cells)]
    widths = [max(map(len, column), default=0) for _, column in cells.items()]
    long = [width > _SENTENCE for width in widths]
    room = max(0.3, 0.95 - sum(w + 2 for w in widths if w <= _SENTENCE) / 130) / max(1, sum(long))
    wrapped = rf"p{{{room:.2f}\linewidth}}"
    alignment = "".join(wrapped if wraps else side for wraps, side in zip(long, sides, strict=True))
    headings, characters = [], 0
    for side, (name, column) in zip(sides, cells.items(), strict=True):
        width = max(map(len, [*column, *name.split(), "12345"]))
        stack = r"\\".join(map(latex_text, textwrap.wrap(name, width, break_on_hyphens=False)))
        headings.append(rf"\shortstack[{side}]{{{stack}}}")
        characters += width + 1
    size, gap = (r"\small", "4pt") if characters <= 80 else (r"\scriptsize", "2.5pt")
    header = [r"\toprule", " & ".join(headings) + r" \\", r"\midrule"]
    caption = latex_text(f"{title}{'' if title.endswith('?') else '.'} {note}" if note else title)
    lines = [
        "% Needs the packages booktabs and longtable.",
        rf"\begingroup{size}\setlength{{\tabcolsep}}{{{gap}}}",
        r"\setlength{\LTcapwidth}{\linewidth}",
        rf"\begin{{longtable}}{{{alignment}}}",
        rf"\caption*{{{caption}}} \\",
        *[*header, r"\endfirsthead", *header, r"\endhead"],
        *(" & ".join(map(latex_text, row)) + r" \\" for row in cells.to_numpy()),
        r"\bottomrule",
        r"\end{longtable}",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"
