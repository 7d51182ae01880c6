"""How the RCR moves with each kernel parameter: the numbers behind Figures 3 to 8."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from graphgram.papers.oneto.report.published import symbols
from graphgram.papers.oneto.report.statistics import pearson


def rcr_trends(grid: pd.DataFrame) -> pd.DataFrame:
    """A row for each data set, kernel and parameter that takes several values.

    A step goes from one value to the next with the other parameters fixed. It rises or falls only
    if it exceeds the certified errors of its two ends.
    """
    rows = [
        {"dataset": dataset, "kernel": kernel, **row}
        for (dataset, kernel), group in grid.groupby(["dataset", "kernel"], sort=False)
        for row in _trends(kernel, group[group["C"] == group["C"].min()])
    ]
    columns = ["dataset", "kernel", "parameter", "steps", "rising", "falling"]
    return pd.DataFrame(rows, columns=[*columns, "first", "last", "early", "linearity"])


def _trends(kernel: str, matrices: pd.DataFrame) -> Iterator[dict[str, Any]]:
    parameters = symbols(kernel, matrices)
    for name in (name for name in parameters if matrices[name].nunique() > 1):
        others = ["kernel", *(other for other in parameters if other != name)]
        curve = matrices.groupby(others).ngroup()
        values, errors = (
            matrices.assign(curve=curve).pivot(index="curve", columns=name, values=column)
            for column in ("rcr", "rcr_error")
        )
        steps = np.diff(values)
        doubt = errors.to_numpy()[:, 1:] + errors.to_numpy()[:, :-1] + 1e-12
        mean = values.mean().to_numpy()
        change = mean[-1] - mean[0]
        positions = pd.to_numeric(values.columns, errors="coerce").to_numpy(float)  # NaN for text
        yield {
            "parameter": parameters[name],
            "steps": steps.size,
            "rising": int((steps > doubt).sum()),
            "falling": int((steps < -doubt).sum()),
            "first": mean[0],
            "last": mean[-1],
            "early": (mean[2] - mean[0]) / change if len(mean) > 3 and change else np.nan,
            "linearity": pearson(positions, mean) ** 2,
        }
