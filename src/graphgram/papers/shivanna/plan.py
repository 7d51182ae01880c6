"""From the `transduction` settings to jobs. The Snakefile imports this, so it is light."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from graphgram.errors import InputError
from graphgram.papers.datasets import registry

Settings = Mapping[str, Any]

STUDIES = ("accuracy", "multigraph", "steps", "anchor", "theorems", "tuning", "rivals", "timing")
# These share out the setting `methods`, so that a change to one's code does not rerun the others.
# They use the same draws of labels, and are shown together.
ONE_GRAPH = ("accuracy", "tuning", "rivals")
_STUDY_OF = {"spore-iip-cv": "tuning"} | dict.fromkeys(
    ("auto", "auto-features", "svc", "largest-class"), "rivals"
)
NEED_FEATURES = ("svc", "auto-features")
BUNDLED = {"iris": 150, "wine": 178, "wdbc": 569}
LIBSVM = ("breast-cancer", "diabetes", "fourclass", "heart", "ionosphere", "sonar")
NETWORKS = ("cora", "polblogs")
# The rows that two digits have at most, and the number of graphs.
_PAIRS = {"digits": (365, 1), "quadrants": (365, 4), "mnist": (2167, 1), "mfeat": (400, 6)}
_SMALL_ONLY = ("spore-cv", "spore-theta", "spore-iip", "spore-iip-cv")
_NO_CURVE = ("spore-cv", "spore-theta", "spore-iip", "spore-exact", "auto-features")


class Needs(NamedTuple):
    megabytes: float
    minutes: float


@dataclass(frozen=True)
class Source:
    """What a data set's name stands for. `n` is its most vertices, and None for a user's own."""

    family: str
    n: int | None
    graphs: int = 1
    digits: tuple[int, ...] = ()
    noise: bool = False

    @property
    def downloaded(self) -> bool:
        return self.family in (*LIBSVM, *NETWORKS, "mnist", "mfeat")

    @property
    def is_network(self) -> bool:
        return self.family in (*NETWORKS, "own", "complete")


def source_of(name: str, own: Settings | None = None) -> Source:
    if own is not None:
        return Source("own", None, len(own["graphs"]))
    if name in BUNDLED:
        return Source(name, BUNDLED[name])
    if name in (*LIBSVM, *NETWORKS):
        return Source(name, registry.lookup(name).n)
    if found := re.fullmatch(r"complete-([1-9]\d+)", name):
        return Source("complete", int(found[1]))
    if found := re.fullmatch(rf"({'|'.join(_PAIRS)})-(\d)-(?!\2)(\d)(-noise)?", name):
        n, graphs = _PAIRS[found[1]]
        noise = bool(found[4])
        return Source(found[1], n, graphs + noise, (int(found[2]), int(found[3])), noise)
    known = [*BUNDLED, *LIBSVM, *NETWORKS, *(f"{family}-3-8" for family in _PAIRS)]
    raise InputError(
        f"setting `transduction`: no data set is called {name!r}. Choose from {', '.join(known)} "
        "(or any other two digits), or describe it under `transduction.own_networks`."
    )


class Plan:
    """The jobs of each study, by name, and all that each job's result depends on."""

    def __init__(self, block: Settings, seed: int) -> None:
        self.block, self.seed = block, seed
        names = list(dict.fromkeys([*block["datasets"], *block["own_networks"]]))
        studies = block["studies"]
        for name in set(block["fewer_draws"]) - set(block["own_networks"]):
            source_of(name)
        for name in studies["datasets"]:
            if self.source(name).graphs > 1:
                raise InputError(f"setting `transduction.studies.datasets`: {name} has many graphs")
        complete = [f"complete-{n}" for n in studies["complete_graphs"]]
        single = [name for name in names if self.source(name).graphs == 1]
        small = [name for name in single if (self.vertices(name) or 0) <= block["small"]]
        self.datasets = {
            "accuracy": single if self.methods("accuracy") else [],
            "tuning": small if self.methods("tuning") else [],
            "rivals": single if self.methods("rivals") else [],
            "multigraph": [name for name in names if self.source(name).graphs > 1],
            "steps": studies["datasets"],
            "anchor": studies["datasets"],
            "theorems": [*studies["datasets"], *complete],
            "timing": ["digits"] if studies["sizes"] else [],
        }
        self.studies = [study for study in STUDIES if self.datasets[study]]

    def source(self, name: str) -> Source:
        return source_of(name, self.block["own_networks"].get(name))

    def methods(self, study: str) -> list[str]:
        return [m for m in self.block["methods"] if _STUDY_OF.get(m, "accuracy") == study]

    def downloads(self) -> list[str]:
        """The registry's names for the data that must be fetched."""
        names = [name for study in STUDIES[:-1] for name in self.datasets[study]]
        return sorted({self.source(name).family for name in names if self.source(name).downloaded})

    def recipe(self, name: str) -> dict[str, Any]:
        """How a data set's graphs are made."""
        if own := self.block["own_networks"].get(name):
            return {"name": name, "own": dict(sorted(own.items()))}
        keys = () if self.source(name).is_network else ("graph", "neighbours", "max_vertices")
        return {"name": name, "seed": self.seed, **{key: self.block[key] for key in keys}}

    def vertices(self, name: str) -> int | None:
        source = self.source(name)
        return source.n if source.is_network else min(source.n or 0, self.block["max_vertices"])

    def _draws(self, study: str, name: str) -> list[int]:
        if study not in (*ONE_GRAPH, "multigraph"):
            return list(range(self.block["studies"]["draws"]))
        draws = self.block["draws"]
        return list(range(min(draws, self.block["fewer_draws"].get(name, draws))))

    def parts(self, study: str) -> list[tuple[str, str]]:
        """A job for each data set, and for each draw of labels where the graph may be large."""
        parts = []
        for name in self.datasets[study]:
            split = study in ("accuracy", "multigraph")
            if split and (self.vertices(name) or math.inf) > self.block["small"]:
                parts += [(name, f"draw{draw}") for draw in self._draws(study, name)]
            else:
                parts.append((name, "all"))
        return parts

    def settings(self, study: str, name: str, part: str) -> dict[str, Any]:
        block, studies = self.block, self.block["studies"]
        common = {"study": study, "seed": self.seed, "spore": dict(sorted(block["spore"].items()))}
        if study == "timing":
            sizes = sorted(studies["sizes"])
            return common | {"sizes": sizes, "small": block["small"], "fraction": block["fraction"]}
        draws = self._draws(study, name) if part == "all" else [int(part.removeprefix("draw"))]
        common |= {"data": self.recipe(name), "draws": draws}
        if study == "theorems":
            return common
        common["fraction"] = block["fraction"]
        if study in ONE_GRAPH:
            common["methods"] = self.methods(study)
            if study == "tuning":  # It is slow, so the figure gets fewer draws than the table.
                common["curve_draws"] = studies["draws"]
            return common | {"curve": block["curve"], "small": block["small"]}
        extras: dict[str, dict[str, Any]] = {
            "multigraph": {"iip": "spore-iip" in block["methods"], "small": block["small"]},
            "steps": {"steps": studies["steps"]},
            "anchor": {"mus": sorted(studies["mus"])},
        }
        return common | extras[study]

    def needs(self, study: str, name: str, part: str, counts: Settings) -> Needs:
        """What a job should ask a scheduler for. `counts` are the prepared data's, if any."""
        settings = self.settings(study, name, part)
        if study == "timing":
            n, graphs = max(settings["sizes"]), 1
        else:
            n, graphs = (
                self.vertices(name) or counts.get("vertices", 3000),
                self.source(name).graphs,
            )
        classes = counts.get("classes", 7 if name == "cora" else 2)
        # Eigendecompositions for each draw and class, at 0.25 s for n = 1,000.
        work = 2000 if n <= self.block["small"] or study in ("steps", "anchor", "theorems") else 30
        work *= len(settings.get("draws", [0])) * graphs * (classes if classes > 2 else 1)
        dense = min(n, 7500)  # The solver refuses a larger graph.
        seconds = work * (0.001 + 0.25 * (dense / 1000) ** 3)
        megabytes = 800 + 150e-6 * dense**2 + 100e-6 * graphs * min(n, self.block["small"]) ** 2
        return Needs(megabytes, 10 + 3 * seconds / 60)


def methods_at(settings: Settings, n: int, draw: int) -> list[tuple[float, str]]:
    """The fractions and methods of a study on one graph with `n` vertices."""
    small = n <= settings["small"]
    on_curve = small and draw < settings.get("curve_draws", math.inf)
    fractions = [settings["fraction"], *(settings["curve"] if on_curve else [])]
    return [
        (fraction, method)
        for fraction in dict.fromkeys(fractions)
        for method in settings["methods"]
        if (small or method not in _SMALL_ONLY)
        and (fraction == settings["fraction"] or method not in _NO_CURVE)
    ]
