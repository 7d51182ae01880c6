"""Defaults, validation and the grids that follow. The Snakefile imports this, so it is light."""

import copy
import difflib
import itertools
import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import jsonschema
import yaml

from graphgram.errors import InputError
from graphgram.papers.datasets import registry
from graphgram.papers.layout import workflow_root
from graphgram.papers.pipeline import models

Settings = dict[str, Any]
_KINDS = {bool: "boolean", int: "integer", float: "number"}  # as a schema names them


def _load(relative: str) -> Any:
    return yaml.safe_load((workflow_root() / relative).read_text(encoding="utf-8"))


def _merge(defaults: Any, given: Any) -> Any:
    if not (isinstance(defaults, Mapping) and isinstance(given, Mapping)):
        return copy.deepcopy(given)
    return {**defaults, **{key: _merge(defaults.get(key), value) for key, value in given.items()}}


def _coerce(value: Any, schema: Any) -> Any:
    """Give each value its schema's type: YAML reads 1e-4 as text, and `--config` nested values."""
    if not isinstance(schema, Mapping):
        return value
    if isinstance(value, Mapping):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return {str(key): _coerce(item, known.get(key, other)) for key, item in value.items()}
    if isinstance(value, list):
        return [_coerce(item, schema.get("items")) for item in value]
    kind = schema.get("type")
    if kind == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if kind in ("number", "integer") and type(value) in (str, int, float):
        with suppress(ValueError):
            number = float(value)
            if not math.isfinite(number):
                return str(value)
            return int(number) if kind == "integer" and number.is_integer() else number
    if kind == "string" and type(value) is int:
        return str(value)
    return value


def _hint(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, list(known), n=1)
    return f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(known)}."


def _explain(error: jsonschema.ValidationError, prefix: list[str]) -> str:
    path = [*prefix, *(part for part in error.absolute_path if isinstance(part, str))]
    if error.validator == "additionalProperties":
        known = error.schema.get("properties", {})
        unknown = next(key for key in error.instance if key not in known)
        return f"unknown setting `{'.'.join([*path, unknown])}`. {_hint(unknown, known)}"
    if error.validator == "pattern" and "description" in error.schema:
        return (
            f"setting `{'.'.join(path)}`: {error.instance!r} is not {error.schema['description']}"
        )
    return f"setting `{'.'.join(path)}`: {error.message}"


def _validate(value: Any, name: str, prefix: list[str]) -> Any:
    schema = _load(f"workflow/schemas/{name}.schema.yaml")
    value = _coerce(value, schema)
    if errors := list(jsonschema.Draft202012Validator(schema).iter_errors(value)):
        raise InputError("\n".join(_explain(error, prefix) for error in errors))
    return value


def _check_names(key: str, names: Iterable[str], known: Iterable[str]) -> None:
    known = list(dict.fromkeys(known))
    for name in names:
        if name not in known:
            raise InputError(f"setting `{key}`: {name!r} is unknown. {_hint(name, known)}")


def _own_grid(name: str, given: Mapping[str, list[Any]] | None) -> dict[str, list[Any]]:
    """The checked grid of a kernel that the defaults do not describe, with its depth first."""
    from graphgram.kernels import KERNELS, as_kernel

    if "." not in name:
        _check_names("kernels", [name], KERNELS)
    key = "kernels"
    try:
        kernel, key = as_kernel(name), f"grids.{name}"
        grid = {}
        for parameter, values in (kernel.paper_grid if given is None else given).items():
            kind = _KINDS.get(type(getattr(kernel, parameter, None)))
            grid[parameter] = [_coerce(value, {"type": kind}) for value in values]
            for value in grid[parameter]:
                as_kernel(kernel, **{parameter: value})
    except InputError as error:
        raise InputError(f"setting `{key}`: {error}") from error
    return {parameter: grid[parameter] for parameter in kernel.declared() if parameter in grid}


def _backend(choice: str, kernel: str, installed: bool) -> str:
    if choice == "auto":
        return "grakel" if installed else "native"
    if choice == "grakel" and not installed:
        raise InputError(
            f"setting `backends.{kernel}` asks for GraKeL, which is not installed (it needs Python "
            f"3.12 or older). Set `backends.{kernel}` to `native`: the matrices are the same."
        )
    return choice


def resolve(given: Mapping[str, Any], *, has_grakel: bool) -> Settings:
    """The defaults of config/config.yaml overlaid with `given`, and validated."""
    defaults = _load("config/config.yaml")
    merged = _merge(defaults, given)
    if merged.get("loss") == 1:  # YAML reads an unquoted 01 as a number
        merged["loss"] = "01"
    settings = _validate(merged, "config", [])
    if "transduction" in settings:
        block = settings["transduction"]
        settings["transduction"] = _validate(block, "transduction", ["transduction"])
    entries = models.written_out("models", settings["models"] or {}, "model")
    settings["models"] = _validate(entries, "models", ["models"])
    models.check(settings["models"])
    for kernel in settings["kernels"]:
        if kernel not in defaults["grids"]:
            settings["grids"][kernel] = _own_grid(kernel, settings["grids"].get(kernel))
        if choice := settings["backends"].get(kernel):
            settings["backends"][kernel] = _backend(choice, kernel, has_grakel)
    kernels, timing = [*defaults["grids"], *settings["kernels"]], settings["timing"]
    _check_names("grids", settings["grids"], kernels)
    _check_names("timing.svc_kernels", timing["svc_kernels"], kernels)
    datasets = [*settings["datasets"], *settings["own_datasets"], *registry.names()]
    _check_names("timing.datasets", timing["datasets"], datasets)
    return settings


def files_read(given: str) -> list[Path]:
    """The files behind a user's path: a folder's, or the file and those that readers take with it.

    Those are NAME.target beside a gSpan file, and the other parts of a TU data set.
    """
    path = Path(given).expanduser()
    if path.is_dir():
        return sorted(file for file in path.rglob("*") if file.is_file())
    others = [path.with_name(path.name.removesuffix(".gz")).with_suffix(".target")]
    tu = re.fullmatch(r"(?i)(.+_)(A|(graph|node|edge)_[a-z]+)\.txt", path.name)
    if tu and path.exists():
        others = sorted(file for file in path.parent.iterdir() if file.name.startswith(tu[1]))
    return [path, *(file for file in others if file != path and file.is_file())]


def grid_points(settings: Settings, kernel: str) -> list[dict[str, Any]]:
    """A kernel's parameter settings in ascending order. The first parameter rises slowest."""
    grid = settings["grids"][kernel]
    values = itertools.product(*(sorted(grid[name], key=_order) for name in grid))
    return [dict(zip(grid, point, strict=True)) for point in values]


def _order(value: Any) -> tuple[bool, Any]:
    return isinstance(value, str), value


def protocol_of(settings: Settings, kernel: str, solver: str | None = None) -> dict[str, Any]:
    """All that a kernel's fits depend on besides the data and the grid, as plain values."""
    svm = settings["svm"]
    return {
        "Cs": sorted(settings["Cs"]),
        "folds": sorted(settings["folds"], reverse=True),
        "seed": settings["seed"],
        "normalization": settings["normalization"],
        "backend": settings["backends"].get(kernel, "native"),
        "svm": {"solver": solver or svm["solver"], "tol": svm["tol"], "budget": svm["budget"]},
    }
