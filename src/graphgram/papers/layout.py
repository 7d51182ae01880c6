"""Where the workflow's own files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def workflow_root() -> Path:
    """The folder with the Snakefile and resources/: inside the package, or else the checkout."""
    packaged = PACKAGE / "_workflow"
    return packaged if (packaged / "Snakefile").is_file() else PACKAGE.parents[1]
