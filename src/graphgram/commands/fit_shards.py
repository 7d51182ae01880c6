"""The middle steps of a fit in shards: choose the landmarks, and sum each shard against them.

Each step uses one BLAS thread, so that it rounds alike in any process and beside any other.
"""

from dataclasses import asdict
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from graphgram.commands import shard_files
from graphgram.commands.fit_inputs import Account, check_targets, described
from graphgram.commands.fit_plan import BATCH, Line, Plan, read_shard
from graphgram.commands.workers import in_order
from graphgram.errors import InputError
from graphgram.graphs import Graphs
from graphgram.kernels import KERNELS
from graphgram.learning.basis import Basis
from graphgram.learning.describe import is_molecules
from graphgram.learning.hashed_splits import HashRule
from graphgram.learning.splits import hashes
from graphgram.learning.sums import Sums


def read_result(plan: Plan, path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    description, arrays = shard_files.read_arrays(path)
    if description["digest"] != plan.digest:
        raise InputError(f"{path}: made from other data or settings. Run the step that writes it.")
    return description, arrays


def is_done(plan: Plan, path: Path) -> bool:
    """Whether a step's result is there, whole and up to date."""
    try:
        read_result(plan, path)
    except InputError:
        return False
    return True


def parsed(plan: Plan, lines: list[Line]) -> tuple[Graphs, np.ndarray, Account]:
    """The valid graphs, their places among the lines, and an account of these lines alone."""
    account = Account(plan.account.data, plan.account.where)
    numbered = [(line.row, shard_files.record_from_plain(line.record)) for line in lines]
    return *described(numbered, plan.settings.strip_salts, account), account


def learn_basis(folder: Path, jobs: int = 1, skip_invalid: bool = True) -> None:
    """From plan.json and candidates.jsonl, write basis.npz."""
    plan = Plan.read(folder)
    batches = [list(run) for run in shard_files.runs(read_shard(plan.candidates_file), BATCH // 2)]
    parts, lines, settings = [], [], plan.settings
    results = in_order(partial(parsed, plan), batches, jobs)
    for batch, (graphs, valid, account) in zip(batches, results, strict=True):
        plan.account.add({}, account.skipped)
        if not skip_invalid:
            account.refuse_invalid()
        parts.append(graphs)
        lines += [batch[i] for i in valid]
    graphs, targets = Graphs.concatenate(parts), plan.targets([line.values for line in lines])
    if not lines:
        check_targets(plan.account, targets)
    rule, folds, n_rows = None, np.array([line.fold for line in lines]), sum(plan.shard_sizes)
    if plan.column_method is None:
        rule, folds = HashRule.learn(graphs, n_rows, settings.split, settings.seed)
    with threadpool_limits(1):
        description, arrays = Basis.learn(
            graphs,
            targets,
            folds,
            n_rows=n_rows,
            landmarks=plan.landmarks,
            kernels=settings.kernels,
            strip_salts=settings.strip_salts,
            seed=settings.seed,
        ).to_arrays()
    stored = {"digest": plan.digest, "basis": description, "rule": asdict(rule) if rule else None}
    shard_files.write_arrays(plan.basis_file, stored, arrays)


@lru_cache(maxsize=1)
def read_basis(folder: Path, digest: str) -> tuple[Basis, HashRule | None]:
    """A process computes the landmarks' features once, for all of the shards that it is given."""
    plan = Plan.read(folder)
    stored, arrays = read_result(plan, plan.basis_file)
    rule = HashRule(**stored["rule"]) if stored["rule"] else None
    return Basis.from_arrays(stored["basis"], arrays, KERNELS), rule


def sum_shard(folder: Path, shard: int, skip_invalid: bool = True) -> None:
    """From plan.json, basis.npz and shard-N.jsonl, write sums-N.npz.

    Beside the sums, it has some numbers for each valid row, and some text for each held-out one.
    """
    plan = Plan.read(folder)
    account, total = Account(plan.account.data, plan.account.where), Sums(0, {}, [], [])
    rows: dict[str, list[Any]] = {"places": [], "values": [], "folds": [], "identities": []}
    held: dict[str, list[str]] = {"ids": [], "groups": [], "smiles": []}
    with threadpool_limits(1):
        basis, rule = read_basis(folder.absolute(), plan.digest)
        for number, run in enumerate(shard_files.runs(read_shard(plan.shard_file(shard)), BATCH)):
            graphs, valid, own = parsed(plan, lines := list(run))
            account.add(own.remarks, own.skipped)
            if not skip_invalid:
                account.refuse_invalid()
            if not len(valid):
                continue
            values = [lines[i].values for i in valid]
            groups = (
                rule.keys(graphs) if rule else np.array([lines[i].group for i in valid], object)
            )
            folds = rule.folds(groups) if rule else np.array([lines[i].fold for i in valid])
            total += basis.sums(graphs, plan.targets(values), folds)
            identities, out = (graphs.graph_data or {})["identity"], folds >= 0
            rows["places"] += (sum(plan.shard_sizes[:shard]) + number * BATCH + valid).tolist()
            rows["values"] += values
            rows["folds"] += folds.tolist()
            rows["identities"] += hashes(identities).view(np.int64).tolist()
            held["ids"] += graphs.ids[out].tolist()
            held["groups"] += groups[out].tolist()
            held["smiles"] += identities[out].tolist() if is_molecules(graphs) else []
    description, arrays = total.to_arrays()
    stored = {"digest": plan.digest, "sums": description, "account": asdict(account), **held}
    shard_files.write_arrays(plan.sums_file(shard), stored, arrays | rows)
