"""`graphgram score`: complexities, bounds and π for precomputed Gram matrices."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from graphgram._utils.files import PathLike
from graphgram.commands import outputs
from graphgram.errors import InputError
from graphgram.io import label_file
from graphgram.io.matrices import Matrix, read_matrix
from graphgram.report.tables import write_tsv
from graphgram.search import grid
from graphgram.search.precomputed import as_gram, score_precomputed

FORMAT_VERSION = 1

_OUTPUTS = ("scores.tsv", "report.html")


class Scores(NamedTuple):
    table: pd.DataFrame  # a row for each matrix and C, as in scores.tsv
    best: pd.DataFrame  # each matrix's row of least π
    notes: list[str]


def _classes(path: PathLike, matrix: Matrix, labels: PathLike | None, **options: Any) -> np.ndarray:
    n = len(matrix.values)
    if n < 2:
        raise InputError(f"{path}: a Gram matrix needs at least two rows")
    if labels:
        try:
            return label_file.read_labels(labels, n, matrix.ids, **options)
        except InputError as error:
            raise InputError(f"the classes for {path}: {error}") from error
    if not matrix.labels:
        raise InputError(f"{path}: the file holds no classes. Give them with --labels FILE.")
    return label_file.checked(str(path), matrix.labels, [f"row {i + 1}" for i in range(n)])


def score(
    matrices: Sequence[PathLike],
    *,
    labels: PathLike | None = None,
    label: str | None = None,
    id_column: str | None = None,
    normalization: str = "cosine",
    Cs: Sequence[float] = grid.CS,
    out: PathLike | None = None,
) -> Scores:
    """Score each file's Gram matrix. With `out`, write scores.tsv and report.html there.

    `labels` is the file of the rows' classes, with the columns `label` and `id_column`.
    """
    if out:
        inputs = [*matrices, *filter(None, [labels])]
        outputs.protect_inputs(inputs, [Path(out, name) for name in _OUTPUTS])
    tables, notes = {}, list[str]()
    for path in dict.fromkeys(matrices):
        matrix = read_matrix(path)
        K, mended = as_gram(str(path), matrix.values)
        y = _classes(path, matrix, labels, wanted=label, id_column=id_column, notes=notes)
        names, counts = np.unique(y, return_counts=True)
        if counts.min() < 2:
            lone = str(names[counts.argmin()])
            raise InputError(f"{labels or path}: the class {lone!r} has only one row. A typo?")
        tables[str(path)] = score_precomputed(K, y, sorted(set(Cs)), normalization)
        notes += mended
    notes = list(dict.fromkeys(notes))  # The file of classes is read for each matrix.
    scores = pd.concat(tables, names=["matrix"]).reset_index("matrix").reset_index(drop=True)
    # π is level once the classes are separated, so take the smallest C that reaches the level.
    best = scores.loc[scores["pi"].round(4).groupby(scores["matrix"], sort=False).idxmin()]
    if scores["bound_global"].isna().any():
        notes.append("The alignment and the bounds are for two classes, so they are left empty.")
    if (best[["bound_global", "bound_local"]] >= 1).any(axis=None):
        notes.append("A bound of 1 or more says nothing about the error.")
    if not scores["converged"].all():
        notes.append("Some fits did not converge, so their training error is approximate.")
    if out:
        from graphgram.report.score_report import write_report  # matplotlib is slow to load

        with outputs.staging(Path(out)) as stage:
            write_tsv(scores.assign(format_version=FORMAT_VERSION), stage / "scores.tsv")
            write_report(stage / "report.html", scores, best, normalization, notes)
            outputs.publish(stage, [stage / name for name in _OUTPUTS], "score")
    return Scores(scores, best, notes)
