"""`predict` in three steps that can be jobs: split a file, predict each shard, and join."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from threadpoolctl import threadpool_limits

from graphgram._utils.files import PathLike
from graphgram.commands import shard_files
from graphgram.commands.batches import batches
from graphgram.commands.predict import check_kind, closing_notes
from graphgram.commands.predictors import Tally, open_predictor
from graphgram.errors import InputError
from graphgram.io.columns import Columns
from graphgram.io.formats import open_source
from graphgram.io.records import Record, Source
from graphgram.report.rows import row_writer


def split_library(
    data: PathLike, folder: Path, shard_size: int, columns: Columns | None = None
) -> int:
    """Write shard-0.jsonl and so on, and last library.json. Returns the number of shards."""
    source = open_source(data, columns or Columns())
    runs = shard_files.runs(map(shard_files.record_to_plain, source.raws()), shard_size)
    sizes = [
        shard_files.write_lines(folder / f"shard-{i}.jsonl", run) for i, run in enumerate(runs)
    ]
    if not sizes:
        raise InputError(f"{source.where}: holds no graphs")
    about = {"where": source.where, "kind": source.kind, "notes": source.notes}
    shard_files.write_lines(folder / "library.json", [about | {"shard_sizes": sizes}])
    return len(sizes)


def _source(folder: Path, shard: int) -> tuple[Source, list[int]]:
    [about] = shard_files.read_lines(folder / "library.json")

    def raws() -> Iterator[Record]:
        lines = shard_files.read_lines(folder / f"shard-{shard}.jsonl")
        return map(shard_files.record_from_plain, lines)

    return Source(about["where"], about["kind"], raws, about["notes"].copy), about["shard_sizes"]


def predict_shard(model: PathLike, folder: Path, shard: int, part: Path) -> None:
    """Write the predictions for one shard of the library in `folder` to `part`."""
    source, _ = _source(folder, shard)
    with threadpool_limits(1):
        predictor = open_predictor(model)
        check_kind(predictor, source)
        results = map(predictor.rows, batches(source.raws()))
        shard_files.write_lines(part, ([rows, vars(tally)] for rows, tally in results))


def join_predictions(
    model: PathLike, folder: Path, parts: Iterable[Path], out: PathLike, format: str = "tsv"
) -> tuple[Tally, list[str]]:
    """Write the file that `predict` would, from all parts in order. Returns its notes too."""
    (source, sizes), predictor, tally = _source(folder, 0), open_predictor(model), Tally()
    with row_writer(out, predictor.header, format) as write:
        for part in parts:
            for rows, counts in shard_files.read_lines(part):
                write(rows)
                tally.add(Tally(**counts | {"remarks": Counter(counts["remarks"])}))
        if tally.total != sum(sizes):
            raise InputError(f"{out}: the parts hold {tally.total:,} of {sum(sizes):,} records")
        return tally, [*source.notes, *closing_notes(predictor, source, tally)]
