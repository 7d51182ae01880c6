"""`graphgram fit` as one function: from a file to a tested model and its report."""

import shutil
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from graphgram._utils.files import PathLike
from graphgram.commands import fit_outputs, fit_shards, outputs
from graphgram.commands.batches import Note, announcing_compilation, progress, silent
from graphgram.commands.fit_finish import finish
from graphgram.commands.fit_inputs import (
    Account,
    Input,
    Settings,
    check_targets,
    described,
    read_input,
)
from graphgram.commands.fit_plan import split_input
from graphgram.commands.workers import in_order
from graphgram.io.columns import Columns
from graphgram.learning.describe import is_molecules
from graphgram.learning.evaluation import Evaluation
from graphgram.learning.splits import choose_split, hashes
from graphgram.learning.training import train
from graphgram.report.fit_text import Summary

PROGRESS = ".graphgram-fit-progress"  # in the output folder, until the fit is done

_SHOWN = 20  # skipped records


def _exact(given: Input, skip_invalid: bool, note: Note) -> Evaluation:
    settings, account, numbered = given.settings, given.account, list(given.raws())
    graphs, valid = described(numbered, settings.strip_salts, account)
    if not skip_invalid:
        account.refuse_invalid()
    rows = given.usable[valid]
    targets, column = given.targets[rows], None if given.column is None else given.column[rows]
    check_targets(account, targets)
    split = choose_split(graphs, targets, settings.split, column, settings.seed)
    note(f"Fitting {len(graphs):,} {given.source.kind}.")
    model, held_out = train(
        graphs, targets, split.folds, settings.kernels, settings.strip_salts, seed=settings.seed
    )
    assert held_out is not None
    held, identities = split.folds >= 0, (graphs.graph_data or {})["identity"]
    return Evaluation(
        model,
        targets,
        split,
        hashes(identities),
        graphs.__getitem__,
        graphs.ids[held],
        identities[held] if is_molecules(graphs) else None,
        held_out[held],
    )


def _in_shards(
    given: Input, work: Path, shard_size: int | None, jobs: int, skip_invalid: bool, note: Note
) -> tuple[Evaluation, Account]:
    plan = split_input(given, work, shard_size)
    if not skip_invalid:
        plan.account.refuse_invalid()
    sizes = plan.shard_sizes
    note(
        f"Fitting {sum(sizes):,} {given.source.kind} through at most {plan.landmarks:,} landmarks, "
        f"in {len(sizes):,} shard{'s' * (len(sizes) > 1)}."
    )
    if fit_shards.is_done(plan, plan.basis_file):
        note("Continuing an earlier run.")
    else:
        note("Choosing the landmarks and weighing the kernels.")
        fit_shards.learn_basis(work, jobs, skip_invalid)
    todo = [i for i in range(len(sizes)) if not fit_shards.is_done(plan, plan.sums_file(i))]
    sum_shard = partial(fit_shards.sum_shard, work, skip_invalid=skip_invalid)
    with progress("summing", sum(sizes), sum(sizes) - sum(sizes[i] for i in todo), note) as bar:
        for shard, _ in zip(todo, in_order(sum_shard, todo, jobs), strict=True):
            bar.update(sizes[shard])
    note("Solving, and predicting the held-out rows.")
    return finish(work, skip_invalid)


def fit(
    data: PathLike,
    out: PathLike,
    columns: Columns | None = None,
    *,
    split: str | None = None,
    skip_invalid: bool = False,
    strip_salts: bool = False,
    kernels: Sequence[str] | None = None,
    seed: int = 0,
    landmarks: int | None = None,
    shard_size: int | None = None,
    jobs: int = 1,
    note: Note = silent,
) -> Summary:
    """Write the model, its report, held_out.tsv and summary.json to `out`. Returns the summary.

    docs/fit.md describes the arguments. `note` receives each message as it arises.
    """
    start, out = time.time(), Path(out)
    outputs.protect_inputs([data], [out / name for name in fit_outputs.FILES])
    settings = Settings(split, strip_salts, kernels, landmarks, seed)
    given = read_input(data, columns or Columns(), settings)
    account, told = given.account, len(given.account.layout)
    for text in account.layout:
        note(text)
    with outputs.staging(out):
        pass  # An unwritable folder should fail now, and not after the work.
    with announcing_compilation(note):
        if given.needs_landmarks:
            try:
                found, account = _in_shards(
                    given, out / PROGRESS, shard_size, jobs, skip_invalid, note
                )
            except KeyboardInterrupt:
                note("\nThe same command will continue from here.")
                raise
        else:
            found = _exact(given, skip_invalid, note)
    for text in (*account.notes[told:], *found.split.notes):
        note(text)
    if account.skipped:
        note(f"Skipped {len(account.skipped):,} invalid, all listed in summary.json:")
        for _, _, place, cause in sorted(account.skipped)[:_SHOWN]:
            note(f"  {place}: {cause}")
    summary = fit_outputs.write_outputs(out, found, account, given.settings, start)
    shutil.rmtree(out / PROGRESS, ignore_errors=True)
    return summary
