"""The former names of `datasets`, until their users have moved."""

from graphgram._utils.files import PathLike
from graphgram.io.columns import Columns
from graphgram.io.datasets import MAX_GRAPHS, Dataset, read_classified, remarks_as_notes

__all__ = ["MAX_GRAPHS", "Labelled", "read_labelled", "remarks_as_notes"]

Labelled = Dataset


def read_labelled(
    path: PathLike,
    *,
    label: str | None = None,
    smiles: str | None = None,
    id_column: str | None = None,
    skip_invalid: bool = False,
    limit: int | None = None,
) -> Dataset:
    chosen = Columns(smiles, id_column, labels=(label,) if label else ())
    return read_classified(path, chosen, skip_invalid=skip_invalid, limit=limit)
