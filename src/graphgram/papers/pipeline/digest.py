"""Digests of the code behind a result, so that an edit reruns only what it can change."""

import ast
import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from graphgram.papers.layout import PACKAGE, workflow_root

# These move results about, but cannot change a number. They count only when named outright.
_PLUMBING = ("errors", "_utils.files", "_utils.memory", "papers.layout", "papers.pipeline")


def _path(module: str) -> Path | None:
    if module.endswith(".py"):
        candidates = [workflow_root() / "scripts" / module]
    else:
        base = PACKAGE.joinpath(*module.split("."))
        candidates = [base.with_suffix(".py"), base / "__init__.pyi", base / "__init__.py"]
    # A file system that ignores case must not take a class for the module that defines it.
    return next((p for p in candidates if p.is_file() and p in p.parent.iterdir()), None)


def _imports(tree: ast.AST, path: Path) -> Iterator[str]:
    """The full names of the modules imported anywhere in a file."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parents = (
                path.parents[node.level - 1].relative_to(PACKAGE.parent).parts if node.level else ()
            )
            base = ".".join(filter(None, [*parents, node.module]))
            for name in (f"{base}.{alias.name}" for alias in node.names):
                is_module = name.startswith("graphgram.") and _path(name.partition(".")[2])
                yield name if is_module else base


@cache
def _summary(path: Path) -> tuple[str, frozenset[str]]:
    """A digest of a file less its comments, docstrings and layout, and what it imports from us."""
    tree = ast.parse(path.read_bytes(), str(path))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    ours = {
        name.partition(".")[2] for name in _imports(tree, path) if name.startswith("graphgram.")
    }
    return hashlib.sha256(ast.unparse(tree).encode()).hexdigest(), frozenset(ours)


def sources(*modules: str, unless_needed: Iterable[str] = ()) -> dict[str, Path]:
    """The named modules and all that they import from this package.

    A name is a module such as "papers.oneto.grid", or a file of scripts/ such as "draw_figures.py".
    A module in `unless_needed` does not count if only its package's `__init__` imports it.
    """
    found: dict[str, Path] = {}
    waiting, optional = list(modules), set(unless_needed)
    while waiting:
        module = waiting.pop()
        if module in found:
            continue
        path = _path(module)
        if path is None:
            raise ValueError(f"graphgram has no module or script {module!r}")
        found[module] = path
        imported = _summary(path)[1] - (optional if path.name == "__init__.py" else set())
        waiting += [name for name in imported if not name.startswith(_PLUMBING)]
    return found


def code_digest(*modules: str, unless_needed: Iterable[str] = ()) -> str:
    """A digest of `sources`, which changes only when their code does."""
    paths = sources(*modules, unless_needed=unless_needed).values()
    digests = sorted(_summary(path)[0] for path in paths)
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]
