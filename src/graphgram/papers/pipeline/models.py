"""The setting `models`: users' own fits and screens. The Snakefile imports this, so it is light."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from graphgram.errors import InputError

Entry = dict[str, Any]  # the settings of one model, or of one library

_COLUMNS = ("smiles", "id", "sheet", "all_labels", "task")
_LEARNING = ("split", "strip_salts", "kernels", "landmarks", "seed")


def _entry(key: str, given: Any) -> Any:
    """A path stands for `{data: PATH}`, and a key with no value for the default."""
    if isinstance(given, str):
        return {"data": given}
    if not isinstance(given, Mapping):
        return given
    entry = {name: value for name, value in given.items() if value is not None}
    if "label" in entry and not isinstance(entry["label"], list):
        entry["label"] = [entry["label"]]
    if isinstance(entry.get("kernels"), str):
        entry["kernels"] = entry["kernels"].replace(",", " ").split()
    if isinstance(entry.get("kernels"), list):
        entry["kernels"] = [str(name).lower() for name in entry["kernels"]]
    if "screen" in entry:
        entry["screen"] = written_out(f"{key}.screen", entry["screen"], "library")
    return entry


def written_out(key: str, entries: Any, kind: str) -> dict[str, Any]:
    """Models or libraries by name, in the one form that the schema describes."""
    if not isinstance(entries, Mapping):
        raise InputError(f"setting `{key}`: give each {kind} a name, as in {{{kind}: FILE}}")
    return {name: _entry(f"{key}.{name}", given) for name, given in entries.items()}


def _check_distinct(key: str, names: Iterable[str]) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if (first := seen.setdefault(name.lower(), name)) != name:
            raise InputError(
                f"setting `{key}`: {first!r} and {name!r} differ only in letter case, and on many "
                "disks one would overwrite the other. Rename one."
            )


def check(models: Mapping[str, Entry]) -> None:
    """What the schema cannot say."""
    _check_distinct("models", models)
    for name, model in models.items():
        if model.get("all_labels") and "label" in model:
            raise InputError(f"setting `models.{name}`: give `label` or `all_labels`, not both")
        _check_distinct(f"models.{name}.screen", libraries := model.get("screen", {}))
        for library in libraries:
            if library.lower() == "held_out":
                raise InputError(
                    f"setting `models.{name}.screen.{library}`: its predictions would overwrite "
                    "the model's own held_out.tsv. Give the library another name."
                )


def file_arguments(entry: Entry) -> dict[str, Any]:
    """The path to read, and the arguments of `Columns`."""
    columns = {key: entry[key] for key in _COLUMNS if key in entry}
    columns["labels"] = tuple(entry.get("label", ()))
    return {"data": str(Path(entry["data"]).expanduser()), "columns": columns}


def learning_arguments(model: Entry) -> dict[str, Any]:
    """The arguments that `fit` and its `Settings` share."""
    return {key: model[key] for key in _LEARNING if key in model}
