"""The certified RCR against a full eigendecomposition, on NCI1."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.linalg import eigvalsh

from benchmarks.harness import Row, timed
from benchmarks.kernels import load
from graphgram.complexity import rcr, score_matrix
from graphgram.complexity.spectrum import Spectrum
from graphgram.kernels import Nspdk, WeisfeilerLehman


def run(data: Path | None, quick: bool) -> Iterator[Row]:
    graphs = load(data, "NCI1.zip", 800 if quick else None)
    if graphs is None:
        return
    score_matrix(np.eye(2), [1, -1])  # compiles
    for name, kernel in (
        ("WL η = 4", WeisfeilerLehman(4, normalize=True)),
        ("NSPDK η = d = 8", Nspdk(8, 8, normalize=True)),
    ):
        yield _compare(f"{name}, {len(graphs):,} graphs of NCI1", kernel.fit_transform(graphs))


def _compare(what: str, K: np.ndarray) -> Row:
    ratio, seconds = timed(lambda: rcr(K))
    scores, scoring = timed(lambda: score_matrix(K, np.resize([1, -1], len(K))))
    values, peer_seconds = timed(lambda: eigvalsh(K))
    error = abs(ratio - Spectrum(len(K), values.clip(0)).rcr_bracket()[0])
    np.testing.assert_array_less(error, scores["rcr_error"] + 1e-12)
    note = f"error {error:.1e}, certified to {scores['rcr_error']:.1e}; all scores {scoring:.2g} s"
    return Row(f"RCR, {what}", seconds, "eigvalsh", peer_seconds, note)
