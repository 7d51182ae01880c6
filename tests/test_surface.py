"""What version 0.1.0 made public is still there. Additions pass; removals and changes fail."""

import json
import re
from pathlib import Path

import pytest
import yaml
from stored import release

SURFACE = json.loads((Path(__file__).parent / "stored" / "0.1.0" / "surface.json").read_bytes())
TARGETS = [
    "all",
    "selection",
    "preselection",
    "transduction",
    "tables",
    "figures",
    "download",
    "verify",
]
MAKE_TARGETS = [
    "all",
    "setup",
    "paper",
    "figures",
    "verify",
    "record",
    "report",
    "test",
    "lint",
    "test-slurm",
]


def changes(old, new, where=""):
    """Where `new` lacks or alters something of `old`. A list of names may have grown."""
    if isinstance(old, dict) and isinstance(new, dict):
        lost = [f"{where}/{key} is gone" for key in old if key not in new]
        kept = (key for key in old if key in new)
        return lost + [c for key in kept for c in changes(old[key], new[key], f"{where}/{key}")]
    grows = not where.endswith(("/default", "/kernels", "/datasets"))
    if grows and isinstance(old, list) and all(isinstance(name, str) for name in old):
        return [f"{where} has lost {name}" for name in old if name not in new]
    return [] if old == new else [f"{where} was {old}, and is {new}"]


def newly_required(old, new):
    return [name for name, one in new.items() if one["required"] and name not in old]


def relaxed(old):
    """A required argument may become optional, and a keyword may become positional too."""
    free = {"place": None, "required": True}
    return {
        name: {
            key: value
            for key, value in one.items()
            if (key, value) not in free.items() and not (key == "default" and one["required"])
        }
        for name, one in old.items()
    }


def test_the_comparison_allows_additions_alone():
    old = {"f": {"default": ["a"], "choices": ["a"], "Cs": [1]}}
    assert not changes(old, {"f": {**old["f"], "choices": ["b", "a"], "more": 1}, "g": 2})
    for change in ({"default": ["a", "b"]}, {"choices": ["b"]}, {"Cs": [1, 2]}):
        assert len(changes(old, {"f": old["f"] | change})) == 1
    assert changes(old, {}) == ["/f is gone"]


def test_names_and_signatures():
    old = SURFACE["signatures"]
    new = release.signatures(name for name in release.public_names() if name in old)
    assert changes({name: relaxed(one) for name, one in old.items()}, new) == []
    assert [(name, p) for name in old for p in newly_required(old[name], new[name])] == []


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_flags_and_their_defaults(command):
    old, new = SURFACE["flags"][command], release.flags(command)
    assert changes(relaxed(old), new) + newly_required(old, new) == []


def test_output_files_with_their_columns_and_keys(tmp_path):
    pytest.importorskip("rdkit")
    found = release.outputs(tmp_path)
    assert changes(SURFACE["outputs"], found) == []
    for name in ("predict.tsv", "transduce/predictions.tsv"):  # People cut these by position.
        assert found[name][:4] == SURFACE["outputs"][name]


def test_recorded_columns():
    assert changes(SURFACE["recorded"], release.recorded_columns()) == []


def test_default_settings():
    assert changes(SURFACE["settings"], release.settings()) == []


def test_make_targets():
    defined = re.findall(r"^([\w-]+):", (release.ROOT / "Makefile").read_text(), re.MULTILINE)
    assert changes(MAKE_TARGETS, defined) == []


def test_the_workflow_plans_every_target_with_every_setting(tmp_path):
    examples, old = release.EXAMPLES, SURFACE["settings"]["config.yaml"]
    own = {"path": str(examples / "molecules.csv"), "label": "class", "smiles": "smiles"}
    office = {
        "graphs": [str(examples / "office-mail.csv")],
        "labels": str(examples / "office-labels.csv"),
        "label": "department",
    }
    settings = old | {
        "own_datasets": {"mine": own | {"skip_invalid": True}},
        "transduction": old["transduction"] | {"own_networks": {"office": office}},
    }
    (tmp_path / "old.yaml").write_text(yaml.safe_dump(settings))
    words = [*TARGETS, *SURFACE["files"], "--dry-run", "--configfile", tmp_path / "old.yaml"]
    assert "results/index.html" in release.snakemake(tmp_path, *words)
