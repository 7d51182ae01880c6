"""The last step of a fit in shards: add up the sums, solve, and predict the held-out rows."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from graphgram.commands.fit_inputs import Account, check_targets
from graphgram.commands.fit_plan import Plan, read_shard
from graphgram.commands.fit_shards import parsed, read_basis, read_result
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.learning.evaluation import Evaluation
from graphgram.learning.hashed_splits import with_twins_elsewhere
from graphgram.learning.splits import NEVER, Split, hashes
from graphgram.learning.sums import Sums

_OF_EVERY_ROW = ("places", "values", "folds", "identities")
_OF_HELD_OUT_ROWS = ("ids", "groups", "smiles")


def _gathered(plan: Plan) -> tuple[Sums, dict[str, np.ndarray]]:
    """All shards' sums and rows, in order. Their skipped records go into the plan's account."""
    total = Sums(0, {}, [], [])
    parts: dict[str, list[Any]] = {name: [] for name in _OF_EVERY_ROW + _OF_HELD_OUT_ROWS}
    for shard in range(len(plan.shard_sizes)):
        stored, arrays = read_result(plan, plan.sums_file(shard))
        plan.account.add(stored["account"]["remarks"], stored["account"]["skipped"])
        if stored["sums"]["n"]:
            total += Sums.from_arrays(stored["sums"], arrays)
            for name, own in parts.items():
                own.append(
                    arrays[name] if name in _OF_EVERY_ROW else np.array(stored[name], object)
                )
    return total, {name: np.concatenate(own) for name, own in parts.items()}


def _fetch(plan: Plan, places: np.ndarray, rows: np.ndarray) -> Graphs:
    """The graphs of a few rows, read again from their shards."""
    wanted, order = np.unique(places[rows], return_inverse=True)
    shards, offsets = np.divmod(wanted, plan.shard_sizes[0])
    lines = [
        line
        for shard in np.unique(shards)
        for line in read_shard(plan.shard_file(shard), offsets[shards == shard].tolist())
    ]
    return parsed(plan, lines)[0][order]


def finish(folder: Path, skip_invalid: bool = True) -> tuple[Evaluation, Account]:
    """From plan.json, basis.npz, and all shards and their sums: what `write_outputs` takes."""
    plan = Plan.read(folder)
    total, rows = _gathered(plan)
    if not skip_invalid:
        plan.account.refuse_invalid()
    targets, folds, identities = plan.targets(rows["values"]), rows["folds"], rows["identities"]
    check_targets(plan.account, targets)
    with threadpool_limits(1):
        basis, rule = read_basis(folder.absolute(), plan.digest)
        read_basis.cache_clear()
        model, held_out = basis.finish(total)

    # A hash keeps duplicates together. A column may not, which shows only now.
    leaks = with_twins_elsewhere(folds, identities)
    scored, folds = ~leaks[folds >= 0], np.where(leaks, NEVER, folds)
    if held_out is None or not scored.any():
        raise InputError(f"{plan.account.where}: this split holds no row out. Choose another.")
    method, notes = (rule.method, rule.notes) if rule else (plan.column_method, plan.column_notes)
    if leaks.any():
        notes = [*notes, f"Rows not scored, as a duplicate was trained on: {leaks.sum():,}."]

    held, groups, units = folds >= 0, np.full(len(folds), "", dtype=object), identities.copy()
    if method != "random":
        groups[held] = rows["groups"][scored]
    if method == "scaffold" or len(set(groups[held])) > len(np.unique(folds[held])) > 1:
        units[held] = hashes(groups[held]).view(np.int64)
    name = rule.method if rule else plan.settings.split
    found = Evaluation(
        model,
        targets,
        Split(str(name), str(method), folds, groups, units, notes),
        identities,
        partial(_fetch, plan, rows["places"]),
        rows["ids"][scored],
        rows["smiles"][scored] if model.kind == "molecules" else None,
        held_out[scored],
    )
    return found, plan.account
