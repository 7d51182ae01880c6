"""The table of predictions that `graphgram transduce` writes."""

import re
from typing import Any

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike, atomic
from graphgram.io.network_data import NetworkData
from graphgram.report.tables import spreadsheet_text

_BLOCK = 100_000
_QUOTED = re.compile('[\t\n\r"]')


def prediction_table(data: NetworkData, model: Any) -> pd.DataFrame:
    """With more than two classes, the score is the best class's lead over the next."""
    scores, probabilities = model.scores_, getattr(model, "label_distributions_", None)
    if scores.ndim == 2:
        scores = np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0]
    digits = 9 if probabilities is None else 6
    columns = {
        "node": pd.Series(data.names, dtype=object),
        "prediction": pd.Categorical.from_codes(
            model.transduction_ % (len(data.classes) + 1), [*data.classes, ""]
        ),
        "score": np.where(model.transduction_ < 0, np.nan, scores.round(digits) + 0.0),
        "status": pd.Series(model.status_, dtype=object),
    }
    if probabilities is not None:
        names = [f"probability_{name}" for name in data.classes]
        columns |= dict(zip(names, probabilities.round(digits).T, strict=True))
    return pd.DataFrame(columns)


def write_predictions(table: pd.DataFrame, path: PathLike) -> None:
    """As `tables.write_tsv`, but for millions of rows: a value that repeats is formatted once."""
    numbers = table.select_dtypes("number").columns
    codes, values = pd.factorize(table[numbers].to_numpy().ravel("F"))
    texts = np.array([*map(repr, values.tolist()), ""], dtype=object)  # NaN has the code −1.
    columns = dict(zip(numbers, texts[codes].reshape(len(numbers), -1), strict=True))
    names = table["node"].to_numpy()
    columns["node"] = names if "".join(names).isalnum() else _cells(names)
    for name in ("prediction", "status"):
        codes, values = pd.factorize(table[name])
        columns[name] = _cells(values)[codes]
    with (
        atomic(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        stream.write("\t".join(_cells(table.columns)) + "\n")
        for start in range(0, len(table), _BLOCK):
            block = (columns[name][start : start + _BLOCK].tolist() for name in table)
            stream.write("\n".join(map("\t".join, zip(*block, strict=True))) + "\n")


def _cells(texts: Any) -> np.ndarray:
    """Quoted here, as only a few columns can need it and the csv module would search them all."""
    safe = map(spreadsheet_text, texts)
    quoted = [
        '"' + text.replace('"', '""') + '"' if _QUOTED.search(text) else text for text in safe
    ]
    return np.array(quoted, dtype=object)
