"""Which graphs are held out together: by scaffold, at random, or by a column of the user's."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b

import numpy as np
import pandas as pd

from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.graphs.molecules import rdkit
from graphgram.graphs.targets import Targets

FOLDS = 5
NEVER = -1  # the fold of a row that is always trained on
MIN_SCAFFOLDS = 10  # with fewer, the default split is at random
MAX_OWN_FOLDS = 10  # a column with no more values than this names the folds themselves
MAX_SCAFFOLD_ATOMS = 500  # RDKit's time grows as the cube of the atoms

_TRAIN, _TEST = {"train", "training"}, {"test", "testing"}
_VALIDATION = {"valid", "val", "validation", "dev"}


@dataclass(frozen=True)
class Split:
    name: str  # "scaffold", "random", or the user's column
    method: str  # "scaffold", "random", "test rows" or "groups"
    folds: np.ndarray  # each row's, from 0, or NEVER
    groups: np.ndarray  # each row's scaffold or value in the column; "" at random
    units: np.ndarray  # a number a row. The bootstrap draws rows with one number together.
    notes: list[str] = field(default_factory=list)


def scaffolds(graphs: Graphs) -> np.ndarray:
    """Each molecule's Bemis-Murcko scaffold, as SMILES without stereo: "" if it has no ring."""
    chem, data = rdkit().Chem, graphs.graph_data or {}
    found = []
    with rdkit().rdBase.BlockLogs():
        for binary, identity in zip(data["molecule"], data["identity"], strict=True):
            molecule = chem.Mol(binary)
            if molecule.GetNumAtoms() > MAX_SCAFFOLD_ATOMS:
                found.append(identity)
                continue
            core = chem.MurckoDecompose(molecule)
            core.UpdatePropertyCache(strict=False)
            chem.FastFindRings(core)
            found.append(chem.MolToSmiles(core, isomericSmiles=False))
    return np.array(found, dtype=object)


def hashes(keys: Iterable[str], seed: int = 0) -> np.ndarray:
    """A random 64-bit number for each text, the same in any order and on any machine."""
    salt = seed.to_bytes(8, "little")
    texts = (key.encode(errors="surrogatepass") for key in keys)
    digests = b"".join(blake2b(text, digest_size=8, salt=salt).digest() for text in texts)
    return np.frombuffer(digests, "<u8")


def _strata(targets: Targets) -> np.ndarray:
    """A 0/1 column for each class, for each fifth of a number's values, and for all rows."""
    columns = [np.ones((len(targets), 1), dtype=bool)]
    for values, classes in zip(targets.values.T, targets.classes, strict=True):
        if classes is None:
            values = np.floor((pd.Series(values).rank(pct=True).to_numpy() - 1e-9) * FOLDS)
        columns.append(values[:, None] == np.unique(values[~np.isnan(values)]))
    return np.hstack(columns)


def balanced_folds(keys: np.ndarray, targets: Targets, seed: int) -> np.ndarray:
    """Folds that keep equal keys together, and are alike in their sizes and their targets.

    The groups are placed from the largest down, each in the fold that most lacks its kinds of row.
    """
    _, group, sizes = np.unique(hashes(keys, seed), return_inverse=True, return_counts=True)
    counts = np.column_stack([np.bincount(group, column) for column in _strata(targets).T])
    shares = counts / counts.sum(axis=0)
    load = np.zeros((FOLDS, counts.shape[1]))
    folds = np.zeros(len(sizes), dtype=np.int64)
    for one in np.argsort(-sizes, kind="stable"):
        folds[one] = np.argmin(load @ shares[one])
        load[folds[one]] += counts[one]
    return folds[group]


def _why_not_scaffolds(groups: np.ndarray) -> str:
    """Why folds of these scaffolds would say little, or ""."""
    counts = pd.Series(groups).value_counts()
    if len(counts) < MIN_SCAFFOLDS:
        return f"the molecules have only {len(counts)} scaffold{'s' * (len(counts) > 1)}"
    if 2 * counts.iloc[0] > len(groups):
        what = f"have the scaffold {counts.index[0]}" if counts.index[0] else "have no ring"
        return f"{counts.iloc[0] / len(groups):.0%} of the molecules {what}"
    return ""


def grouping(graphs: Graphs, name: str | None) -> tuple[str, np.ndarray, list[str]]:
    """The method ("scaffold" or "random"), a key that rows of one group share, and any notes."""
    data = graphs.graph_data or {}
    if name == "scaffold" and "molecule" not in data:
        raise InputError("only molecules have scaffolds: use --split random, or name a column")
    if name == "random" or "molecule" not in data:
        return "random", data["identity"], []
    found = scaffolds(graphs)
    if not (reason := _why_not_scaffolds(found)):
        return "scaffold", found, []
    if name == "scaffold":
        return "scaffold", found, [f"The folds are uneven, since {reason}."]
    note = (
        f"Held out at random, since {reason}. The figures hold for molecules like these, and not "
        "for new scaffolds. --split scaffold insists."
    )
    return "random", data["identity"], [note]


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"


def by_column(name: str, cells: Iterable[str], targets: Targets, seed: int = 0) -> Split:
    """The split that a column states, before duplicates are brought together."""
    groups = np.array([cell.strip() for cell in cells], dtype=object)
    words = pd.Series(groups, dtype=object).str.lower()
    present, named = set(words) - {""}, groups != ""
    folds, units, notes = np.full(len(groups), NEVER), np.arange(len(groups)), []
    if blank := int((~named).sum()):
        notes.append(f"{_rows(blank)} with no value in {name!r}: trained on, and never held out.")
    if present & _TRAIN and present & _TEST and (odd := present - _TRAIN - _TEST - _VALIDATION):
        raise InputError(
            f"the column {name!r} holds train and test, but also {min(odd)!r}. Mend that, or "
            "rename the values if they are all groups."
        )
    if present and present <= _TRAIN | _TEST | _VALIDATION:
        held = words.isin(_TEST if present & _TEST else _VALIDATION).to_numpy()
        if held.all() or not held.any():
            raise InputError(f"the column {name!r} needs both train and test rows")
        if spare := int((words.isin(_VALIDATION) & ~held).sum()):
            notes.append(f"{_rows(spare)} marked for validation: trained on, as fit needs none.")
        return Split(name, "test rows", np.where(held, 0, NEVER), groups, units, notes)
    values, codes = np.unique(groups[named], return_inverse=True)
    if len(values) < 2:
        raise InputError(f"the column {name!r} needs at least two values to split by")
    if len(values) <= MAX_OWN_FOLDS:  # Too few groups to resample, so the units stay rows.
        folds[named] = codes
    else:
        folds[named] = balanced_folds(groups[named], targets[named], seed)
        units[named] = len(groups) + codes
    return Split(name, "groups", folds, groups, units, notes)


def _with_duplicates_together(split: Split, identities: np.ndarray) -> Split:
    """Each set of duplicates goes to the last fold that any of them is in."""
    rows = pd.Series(split.folds).groupby(identities, sort=False).transform("idxmax").to_numpy()
    notes = list(split.notes)
    if moved := int((split.folds[rows] != split.folds).sum()):
        where = "the test rows" if split.method == "test rows" else "another fold"
        notes.append(f"Moved {_rows(moved)} to {where}, to be held out with a duplicate.")
    return Split(
        split.name, split.method, split.folds[rows], split.groups, split.units[rows], notes
    )


def choose_split(
    graphs: Graphs,
    targets: Targets,
    name: str | None = None,
    column: Iterable[str] | None = None,
    seed: int = 0,
) -> Split:
    """Split described graphs. `name` is "scaffold", "random", `column`'s name, or None."""
    if name and column is not None:
        identities = (graphs.graph_data or {})["identity"]
        split = _with_duplicates_together(by_column(name, column, targets, seed), identities)
        if len(np.unique(split.folds)) < 2:
            raise InputError(f"duplicates join all the rows that the column {name!r} sets apart")
        return split
    method, keys, notes = grouping(graphs, name)
    groups = keys if method == "scaffold" else np.full(len(keys), "", dtype=object)
    units = np.unique(hashes(keys), return_inverse=True)[1]
    if units.max() == 0:
        what = "have one scaffold: use --split random" if method == "scaffold" else "are duplicates"
        raise InputError(f"nothing can be held out, since all of the graphs {what}")
    return Split(method, method, balanced_folds(keys, targets, seed), groups, units, notes)
