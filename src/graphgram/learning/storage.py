"""A model as plain values and arrays, for format 2. docs/predict.md lists them.

The training graphs are stored, and their features are computed again on loading. So a later
change to a kernel's hashing cannot set a saved model apart from the graphs that it is given.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from graphgram.gp.exact import Predictor
from graphgram.graphs import Graphs
from graphgram.kernels import identify
from graphgram.learning.atoms import Atoms
from graphgram.learning.bank import Bank
from graphgram.learning.model import Head, Model
from graphgram.learning.views import View

Arrays = dict[str, np.ndarray]

_STRUCTURE = ("node_ptr", "edge_ptr", "neighbours", "node_labels", "edge_labels")
_NODE_DATA = ("atom_table", "attributes")
_SETTINGS = ("strip_salts", "n_graphs", "method", "node_labels", "familiar")


def targets_to(names: tuple[str, ...], classes: tuple[Any, ...]) -> list[dict[str, Any]]:
    pairs = zip(names, classes, strict=True)
    return [{"name": name, "classes": None if own is None else own.tolist()} for name, own in pairs]


def targets_from(targets: Any) -> tuple[tuple[str, ...], tuple[np.ndarray | None, ...]]:
    classes = (None if one["classes"] is None else np.array(one["classes"]) for one in targets)
    return tuple(one["name"] for one in targets), tuple(classes)


def bank_to_arrays(bank: Bank) -> tuple[dict[str, Any], Arrays]:
    graphs, views = bank.graphs, []
    for view in bank.views:
        name, parameters = (None, {}) if view.kernel is None else identify(view.kernel)
        plain = {k: v.item() if isinstance(v, np.generic) else v for k, v in parameters.items()}
        views.append({**vars(view), "kernel": name, "parameters": plain})
    arrays = {name: getattr(graphs, name) for name in _STRUCTURE}
    arrays |= {name: a for name, a in (graphs.node_data or {}).items() if name in _NODE_DATA}
    return {"kernels": views, "ids": graphs.ids.tolist()}, arrays


def bank_from_arrays(description: Any, arrays: Any, kernels: Mapping[str, Any]) -> Bank:
    """`kernels` has the classes that may be built, by name. Nothing is imported."""
    views = []
    for entry in map(dict, description["kernels"]):
        name, parameters, kernel = entry.pop("kernel"), entry.pop("parameters"), None
        if name is not None:
            kernel = kernels[name](**parameters)._with(normalize=not entry["min_max"])
            kernel._check()
        views.append(View(**entry, kernel=kernel))
    graphs = Graphs(
        **{name: arrays[name] for name in _STRUCTURE},
        ids=np.array(description["ids"], dtype=object),
        label_names={},
        node_data={name: arrays[name] for name in _NODE_DATA if name in arrays},
    )
    graphs.check()
    if "atom_table" in arrays:
        labellings = Atoms(graphs).labellings()
        graphs = replace(graphs, node_data=(graphs.node_data or {}) | labellings)
    return Bank(views, graphs)


def model_to_arrays(model: Model) -> tuple[dict[str, Any], Arrays]:
    description, arrays = bank_to_arrays(model.bank)
    targets = targets_to(model.names, model.classes)
    for t, head in enumerate(model.heads):
        own = {**vars(head), **vars(head.predictor)}
        if (factor := own["factor"]) is not None:
            own["factor"] = factor[np.tri(len(factor), dtype=bool)]
        arrays |= {f"{name}_{t}": a for name, a in own.items() if isinstance(a, np.ndarray)}
        targets[t] |= {name: float(own[name]) for name in ("prior", "noise", "doubt")}
    settings = {name: getattr(model, name) for name in _SETTINGS}
    return {"input": model.kind, "targets": targets, **settings, **description}, arrays


def model_from_arrays(description: Any, arrays: Any, kernels: Mapping[str, Any]) -> Model:
    heads, targets = [], description["targets"]
    for t, target in enumerate(targets):
        rows, factor = arrays[f"rows_{t}"], None
        if f"factor_{t}" in arrays:
            factor = np.zeros((len(rows), len(rows)), np.float32)
            factor[np.tri(len(rows), dtype=bool)] = arrays[f"factor_{t}"]
        predictor = Predictor(
            **{name: arrays[f"{name}_{t}"] for name in ("constant", "coefficients", "u")},
            **{name: target[name] for name in ("prior", "noise", "doubt")},
            factor=factor,
        )
        heads.append(Head(arrays[f"weights_{t}"], rows, predictor, arrays[f"calibration_{t}"]))
    return Model(
        *targets_from(targets),
        bank_from_arrays(description, arrays, kernels),
        heads,
        **{name: description[name] for name in _SETTINGS},
    )
