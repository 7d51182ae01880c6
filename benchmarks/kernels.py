"""Gram matrices against GraKeL on NCI1, and their growth with the number of molecules."""

import itertools
import os
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, apart, timed
from graphgram.complexity import normalize, score_matrix
from graphgram.graphs import Graphs
from graphgram.io.formats import open_source
from graphgram.io.records import collect
from graphgram.kernels import KERNELS, grakel_backend, gram_matrices

LARGEST = {
    "wl": {"eta": 8},
    "shortest_path": {},
    "random_walk": {"eta": 8},
    "odd_st": {"eta": 8, "omega": 1.4},
    "nspdk": {"eta": 8, "d": 8},
}


def load(data: Path | None, name: str, limit: int | None) -> Graphs | None:
    """The first graphs of a file, or None if it is not there."""
    if data is None or not (data / name).exists():
        print(f"| Skipped: {name} is not in the folder that GRAPHGRAM_DATA names | | | | | |")
        return None
    records = (record for record in open_source(data / name).records if not record.error)
    return collect(list(itertools.islice(records, limit)))


def run(data: Path | None, quick: bool) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        for work in ("Compiling kernels and scores, once", "Loading that code, in each later job"):
            yield Row(work, apart(_first_use, cache)[0])
    if graphs := load(data, "NCI1.zip", 300 if quick else None):
        yield from _against_grakel(graphs)
    if molecules := load(data, "HIV.csv", 400 if quick else None):
        order = np.random.default_rng(0).permutation(len(molecules))
        for n in (100, 400) if quick else (400, 4_000, 12_000):
            seconds, memory = apart(_each_kernel, molecules[order[:n]])
            note = ", ".join(f"{name} {each:.2g} s" for name, each in seconds.items())
            work = f"Each kernel's largest matrix, scored, on {n:,} molecules of HIV.csv"
            yield Row(work, sum(seconds.values()), note=f"{note}; {memory}")


def _against_grakel(graphs: Graphs) -> Iterator[Row]:
    where = f"{len(graphs):,} graphs of NCI1"
    peers = {}
    for name, work in (("wl", "WL, η = 8"), ("shortest_path", "Shortest path")):
        (total, runs), memory = apart(_native, graphs, name)
        if find_spec("grakel"):
            (expected, peers[name]), theirs = apart(_grakel, graphs, name)
            np.testing.assert_allclose(total, expected, rtol=1e-12)
            memory += f", GraKeL's {theirs}"
        note = f"median of {len(runs)} runs, the first {runs[0]:.2g} s; {memory}"
        yield Row(f"{work}, {where}", float(np.median(runs)), "GraKeL", peers.get(name), note)
    times, memory = apart(_whole_grid, graphs)
    note = ", ".join(f"{name} {each:.2g} s" for name, each in times.items())
    work = f"All 152 matrices of the grid, normalised, {where}"
    if "wl" in peers:
        note = f"{sum(times.values()) / peers['wl']:.2g} times the peer's time; {note}"
    yield Row(work, sum(times.values()), "GraKeL, one WL", peers.get("wl"), f"{note}; {memory}")


def _warm_up() -> None:
    path = Graphs.from_edges([3, 1], [(0, 1), (1, 2)], list("CCOC"))
    for cls in KERNELS.values():
        score_matrix(cls(normalize=True).fit_transform(path), [1, -1])


def _first_use(cache: str) -> float:
    os.environ["NUMBA_CACHE_DIR"] = cache
    return timed(_warm_up)[1]


def _native(graphs: Graphs, name: str) -> tuple[float, list[float]]:
    """Several runs, as one is short enough for the cost of fresh memory to swamp it."""
    _warm_up()
    runs = [
        timed(lambda: KERNELS[name](**LARGEST[name]).fit_transform(graphs).sum()) for _ in range(5)
    ]
    return runs[0][0], [seconds for _, seconds in runs]


def _grakel(graphs: Graphs, name: str) -> tuple[float, float]:
    """GraKeL's own time, without the conversion of its input."""
    grakel = grakel_backend.load()
    if name == "wl":
        kernel, inputs = grakel.WeisfeilerLehman(n_iter=8), grakel_backend._with_neighbours(graphs)
    else:
        kernel, inputs = grakel.ShortestPath(), grakel_backend._with_adjacency(graphs)
    K, seconds = timed(lambda: kernel.fit_transform(inputs))
    return K.sum(), seconds


def _whole_grid(graphs: Graphs) -> dict[str, float]:
    def sweep(name: str) -> None:
        grid = KERNELS[name].paper_grid
        points = [dict(zip(grid, p, strict=True)) for p in itertools.product(*grid.values())]
        for _, K in gram_matrices(graphs, name, points):
            normalize(K, copy=False)

    _warm_up()
    names = [name for name, cls in KERNELS.items() if cls.paper_grid]
    return {name: timed(lambda name=name: sweep(name))[1] for name in names}


def _each_kernel(graphs: Graphs) -> dict[str, float]:
    def score(name: str) -> None:
        K = KERNELS[name](**LARGEST[name], normalize=True).fit_transform(graphs)
        score_matrix(K, np.resize([1, -1], len(K)))

    _warm_up()
    return {name: timed(lambda name=name: score(name))[1] for name in LARGEST}
