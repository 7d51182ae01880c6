"""`graphgram fit` as one function: from a file to a tested model and its report."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from graphgram._utils.files import PathLike
from graphgram.commands import fit_outputs, outputs
from graphgram.commands.fit_inputs import Input, Settings, check_targets, described, read_input
from graphgram.io.columns import Columns
from graphgram.learning.describe import is_molecules
from graphgram.learning.evaluation import Evaluation, some_predictions
from graphgram.learning.splits import choose_split, hashes
from graphgram.learning.training import train
from graphgram.report.fit_text import Summary

Note = Callable[[str], None]

_SHOWN = 20  # skipped records


def _exact(given: Input, skip_invalid: bool, note: Note) -> Evaluation:
    settings, account, numbered = given.settings, given.account, list(given.raws())
    graphs, valid = described(numbered, settings.strip_salts, account)
    if not skip_invalid:
        account.refuse_invalid()
    rows = given.usable[valid]
    targets, column = given.targets[rows], None if given.column is None else given.column[rows]
    check_targets(account.where, targets)
    split = choose_split(graphs, targets, settings.split, column, settings.seed)
    note(f"Fitting {len(graphs):,} {given.source.kind}.")
    model, held_out = train(
        graphs, targets, split.folds, settings.kernels, settings.strip_salts, seed=settings.seed
    )
    held, identities = split.folds >= 0, (graphs.graph_data or {})["identity"]
    return Evaluation(
        model,
        targets,
        split,
        hashes(identities),
        graphs.__getitem__,
        graphs.ids[held],
        identities[held] if is_molecules(graphs) else None,
        some_predictions(held_out, held),
    )


def fit(
    data: PathLike,
    out: PathLike,
    columns: Columns | None = None,
    *,
    split: str | None = None,
    skip_invalid: bool = False,
    strip_salts: bool = False,
    kernels: Sequence[Any] | None = None,
    seed: int = 0,
    note: Note = lambda text: None,
) -> Summary:
    """Write the model, its report, held_out.tsv and summary.json to `out`. Returns the summary.

    docs/fit.md describes the arguments. `note` receives each message as it arises.
    """
    start, out = time.time(), Path(out)
    outputs.protect_inputs([data], [out / name for name in fit_outputs.FILES])
    settings = Settings(split, strip_salts, tuple(kernels) if kernels else None, None, seed)
    given = read_input(data, columns or Columns(), settings)
    account, told = given.account, len(given.account.layout)
    for text in account.layout:
        note(text)
    with outputs.staging(out):
        pass  # An unwritable folder should fail now, and not after the work.
    found = _exact(given, skip_invalid, note)
    for text in (*account.notes[told:], *found.split.notes):
        note(text)
    if account.skipped:
        note(f"Skipped {len(account.skipped):,} invalid, all listed in summary.json:")
        for _, _, place, cause in sorted(account.skipped)[:_SHOWN]:
            note(f"  {place}: {cause}")
    return fit_outputs.write_outputs(out, found, account, given.settings, start)
