"""results/index.html: every table and figure of a run, and where they came from."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import yaml

from graphgram._utils.files import PathLike
from graphgram.papers.datasets.registry import lookup
from graphgram.papers.index_results import Results, folded
from graphgram.papers.models_index import model_sections
from graphgram.papers.oneto.report.published import kernel_title
from graphgram.report.html import Block, Code, Facts, Fold, Notice, Section, Table, write_page
from graphgram.report.tables import RECORDED


def _is_selection(stem: str) -> bool:
    return not stem.startswith(("transduction", "multigraph", "potency", "networks"))


def _backends_section(backends: pd.DataFrame, recorded: bool) -> Section:
    title = "GraKeL against the native kernels"
    if backends.empty:
        reason = "The record holds no such check." if recorded else "GraKeL is not installed."
        return Section(title, [f"Not checked. {reason}"])
    caption = "Both back ends computed a sample of each data set. A mismatch stops the run."
    summary = {
        "Matrices": ("graphs", "size"),
        "Graphs": ("graphs", "max"),
        "Most vertices": ("largest_graph", "max"),
        "Largest relative difference": ("relative_difference", "max"),
    }
    keys = [backends["dataset"].rename("Data set"), backends["kernel"].map(kernel_title)]
    table = backends.groupby(keys, sort=False).agg(**summary).reset_index()
    return Section(title, [caption, folded(table.rename(columns={"kernel": "Kernel"}))])


def _environments(provenance: Mapping[str, Any]) -> pd.DataFrame:
    named = {f"Environment {i}": item for i, item in enumerate(provenance["environments"], 1)}
    named["This page"] = provenance["drawn_in"]
    columns = {
        name: {"commit": item["commit"] or "unknown", **item["packages"], **item["hardware"]}
        for name, item in named.items()
    }
    return pd.DataFrame(columns).rename_axis("").reset_index()


def _provenance_section(provenance: Mapping[str, Any]) -> Section:
    settings = provenance["settings"]
    tables = pd.DataFrame(
        {
            "Result": name,
            "Rows": table["rows"],
            "Unconverged": table["unconverged"],
            "Jobs": table["jobs"],
            "CPU seconds": table["cpu_seconds"],
            "Finished": table["finished"],
            "Seeds": ", ".join(map(str, table["seeds"])),
            "Environments": ", ".join(map(str, table["environments"])),
        }
        for name, table in provenance["tables"].items()
    )
    credits = {
        name: "Your own file." if name in settings["own_datasets"] else lookup(name).credit
        for name in settings["datasets"]
    }
    resolved = yaml.safe_dump(
        settings, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    inputs = pd.DataFrame(provenance["inputs"], columns=["file", "sha256"])
    blocks: list[Block] = [
        Facts(credits),
        Fold("The results behind this page", [Table(tables, formats={"CPU seconds": ".0f"})]),
        Fold("Software and hardware", [Table(_environments(provenance))]),
        Fold("Input files", [Table(inputs.set_axis(["File", "SHA-256"], axis="columns"))]),
        Code(resolved, "Resolved settings"),
    ]
    return Section("Provenance", blocks)


def _introduction(provenance: Mapping[str, Any]) -> list[Block]:
    settings = provenance["settings"]
    grids = {
        name: table
        for name in settings["datasets"]
        if (table := provenance["tables"].get(f"{name}/grid"))
    }
    rows = sum(table["rows"] for table in grids.values())
    blocks: list[Block] = [
        "Numbered tables and figures follow Oneto et al., “Learning With Kernels: A Local "
        "Rademacher Complexity-Based Analysis With Application to Graph Kernels”, here for "
        f"{', '.join(grids)}: {rows:,} configurations. The transduction results follow Shivanna "
        "et al.'s SPORE."
    ]
    if settings["from_record"]:
        absent = [name for name in settings["datasets"] if name not in grids]
        if not any(name.startswith("transduction/") for name in provenance["tables"]):
            absent.append("transduction")
        blocks.append(Notice(RECORDED + (f" It lacks {', '.join(absent)}." if absent else "")))
    if unconverged := sum(table["unconverged"] or 0 for table in grids.values()):
        blocks.append(
            Notice(
                f"In {unconverged:,} of the {rows:,} configurations a fit did not converge. Their "
                "errors are approximate. They stay in the tables, and Table I counts them."
            )
        )
    return blocks


def write_index(
    path: PathLike,
    tables: Sequence[PathLike],
    figures: Sequence[PathLike],
    captions: Mapping[str, str],
    backends: pd.DataFrame,
    provenance: Mapping[str, Any],
    models: Sequence[PathLike] = (),
) -> None:
    """`tables` are the JSON files of `write_table`. `captions` has a file for each PNG's stem."""
    results = Results(tables, figures, captions)
    sections = [
        *model_sections(models, path),
        results.verdicts(),
        *results.sections(_is_selection),
        _backends_section(backends, provenance["settings"]["from_record"]),
        *results.sections(lambda stem: not _is_selection(stem)),
        _provenance_section(provenance),
    ]
    write_page(path, "graphgram results", sections, _introduction(provenance))
