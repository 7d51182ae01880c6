"""The tables and figures of our own methods, from the recorded or computed rows alone."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from graphgram._utils.files import PathLike
from graphgram.papers.oneto.report.published import published
from graphgram.report import style
from graphgram.report.tables import write_table

MEAN = "(mean)"
_REGRESSORS = {
    "rmse": "GraphRegressor (ours)",
    "chemeleon": "CheMeleon",
    "svm": "SVM",
    "forest": "Forest",
    "chemprop": "Chemprop",
}
_PEERS = {"scikit_network": "scikit-network", "graphlearning": "GraphLearning"}


def potency_table(rows: pd.DataFrame) -> pd.DataFrame:
    """Our errors beside the published ones, from the smallest set to the largest, and the means."""
    table = rows.merge(published("potency"), on=["dataset", "n"]).sort_values("n")
    means = {"dataset": MEAN, **table[[*_REGRESSORS, "coverage", "seconds"]].mean()}
    table = pd.concat([table, pd.DataFrame([means])], ignore_index=True)
    return table.astype({"n": "Int64", "n_test": "Int64"})


def write_potency(table: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    errors = table[list(_REGRESSORS)][:-1]
    write_table(
        table,
        stem,
        title="Beyond the papers: predicting potency",
        note="RMSE in log units on each set's own test rows; lower is better. Ours is the least on "
        f"{(errors.idxmin(axis=1) == 'rmse').sum()} of {len(errors)} sets. It is one fit with the "
        "defaults, which were developed on the training rows of eight of the smaller of these sets "
        "and of ESOL. The others are published figures, and were not run here: the SVM's by van "
        "Tilborg, Alenicheva and Grisoni 2022, who made the sets from ChEMBL (MoleculeACE), and "
        "the rest, means of five seeds, by Burns, Zalte and Green 2025. CheMeleon is a pretrained "
        "network. Coverage is that of our 90% intervals, and the time is to fit and predict.",
        headers={"dataset": "Data set", "n": "Molecules", **_REGRESSORS}
        | {"coverage": "Coverage", "seconds": "CPU seconds"},
        formats=dict.fromkeys(_REGRESSORS, ".3f") | {"coverage": ".0%", "seconds": ".1f"},
        recorded=recorded,
    )


def _dot_plot(labels: pd.Series, values: dict[str, pd.Series], xlabel: str) -> Figure:
    """A row for each label. The first of `values` is ours, and stands out."""
    figure, axes = style.new_figure(size=(5.4, 0.2 * len(labels) + 1))
    for index, (name, column) in enumerate(values.items()):
        emphasis = (
            {"markersize": 6} if index == 0 else {"markersize": 4.5, "markerfacecolor": "none"}
        )
        if column.notna().any():
            look = style.series(index) | emphasis
            axes.plot(column, np.arange(len(labels)), linestyle="", label=name, **look)
    axes.set_yticks(np.arange(len(labels)), labels, size=7)
    axes.set(xlabel=xlabel, ylim=(len(labels) - 0.4, -0.6))
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=len(values), columnspacing=1, handletextpad=0.2)
    return figure


def draw_potency(table: pd.DataFrame) -> Figure:
    values = {name: table[column] for column, name in _REGRESSORS.items()}
    return _dot_plot(table["dataset"], values, "Test RMSE in log units (lower is better)")


def networks_table(rows: pd.DataFrame) -> pd.DataFrame:
    """For each task, the mean of `auto` beside that of each peer's best method on it."""
    table = []
    for keys, part in rows.groupby(["network", "labels", "metric"], sort=False):
        means, ours = part.groupby("method")["value"].mean(), part[part["method"] == "auto"]
        row: dict[str, Any] = dict(zip(["network", "labels", "metric"], keys, strict=True))
        row |= {"draws": len(ours), "auto": means["auto"], "auto_error": ours["value"].sem()}
        row["seconds"] = ours["seconds"].mean()
        for column, peer in _PEERS.items():
            theirs = means[means.index.str.startswith(peer)]
            best = theirs.idxmax().removeprefix(f"{peer} ") if len(theirs) else "not installed"
            row |= {column: theirs.max(), f"{column}_method": best}
        table.append(row)
    return pd.DataFrame(table).merge(published("networks"), on="network", how="left")


def write_networks(table: pd.DataFrame, stem: PathLike, recorded: bool) -> None:
    headers = {"network": "Network", "labels": "Labels", "metric": "Measure"}
    headers |= {"auto": "auto (ours)", "auto_error": "s.e.", "seconds": "CPU seconds"}
    for column, peer in _PEERS.items():
        headers |= {column: peer, f"{column}_method": "Its method"}
    write_table(
        table,
        stem,
        title="Beyond the papers: labelling a network",
        note=f"Means in percent over {table['draws'].max()} draws of labels, the same for all; "
        "higher is better. auto has one set of defaults, which were developed on these networks. "
        "Each peer ran with its defaults, but for a cap of 100 rounds on Propagation, and shows "
        "its best method on that row, which hindsight flatters. The peers take no features. auto "
        "uses them on the first row, and on chameleon_filtered and minesweeper, as the GCN does. "
        "The GCN's figures were published by "
        "Platonov et al. 2023 with those last two networks, and their best model has 93.9 on "
        "minesweeper. Cora is by McCallum et al. 2000 and Sen et al. 2008, and polblogs by Adamic "
        "and Glance 2005. Without features, they are cut to their largest component. Poisson MBO "
        "is left out on the block model, where it is too slow.",
        headers=headers | {"gcn": "GCN, published"},
        formats=dict.fromkeys(["auto", "auto_error", "gcn", *_PEERS], ".1f") | {"seconds": ".2f"},
        recorded=recorded,
    )


def draw_networks(table: pd.DataFrame) -> Figure:
    values = {"auto (ours)": table["auto"]}
    values |= {f"Best of {peer}": table[column] for column, peer in _PEERS.items()}
    measure = np.where(table["metric"] == "accuracy", "", " (" + table["metric"] + ")")
    labels = table["network"] + ", " + table["labels"] + measure
    return _dot_plot(labels, values | {"GCN, published": table["gcn"]}, "Accuracy or AUROC in %")


REPORTS = {
    "potency": (potency_table, write_potency, draw_potency),
    "networks": (networks_table, write_networks, draw_networks),
}
