"""Digests of the code behind a result, so that an edit reruns only what it can change."""

import ast
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from graphgram.papers.layout import PACKAGE, workflow_root

# These move results about, but cannot change a number. They count only when named outright.
_PLUMBING = ("errors", "_utils.files", "_utils.memory", "papers.layout", "papers.pipeline")
_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)


def _path(module: str, root: Path = PACKAGE) -> Path | None:
    if module.endswith(".py"):
        candidates = [workflow_root() / "scripts" / module]
    else:
        base = root.joinpath(*module.split("."))
        candidates = [base.with_suffix(".py"), base / "__init__.py"]
    # A file system that ignores case must not take a class for the module that defines it.
    return next((p for p in candidates if p.is_file() and p in p.parent.iterdir()), None)


def _imports(tree: ast.AST, path: Path, root: Path) -> Iterator[str]:
    """The full names of the modules under `root` that are imported anywhere in a file."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if _path(alias.name, root))
        elif isinstance(node, ast.ImportFrom):
            parents = path.parents[node.level - 1].relative_to(root).parts if node.level else ()
            base = ".".join(filter(None, [*parents, node.module]))
            for alias in node.names:
                yield from [name for name in (f"{base}.{alias.name}", base) if _path(name, root)][
                    :1
                ]


@cache
def _summary(path: Path, root: Path = PACKAGE.parent) -> tuple[str, frozenset[str]]:
    """A digest of a file less its comments, docstrings and layout, and what it imports."""
    tree = ast.parse(path.read_bytes(), str(path))
    for node in ast.walk(tree):
        if isinstance(node, _DOCUMENTED) and ast.get_docstring(node):
            del node.body[0]
    digest = hashlib.sha256(ast.unparse(tree).encode()).hexdigest()
    return digest, frozenset(_imports(tree, path, root))


def sources(
    *modules: str, unless_needed: Iterable[str] = (), without: Iterable[str] = ()
) -> dict[str, Path]:
    """The named modules and all that they import from this package.

    A name is a module such as "papers.oneto.grid", or a file of scripts/ such as "draw_figures.py".
    A module in `unless_needed` does not count if only its package's `__init__` imports it.
    One in `without` never counts, and neither does what only it imports.
    """
    found: dict[str, Path] = {}
    waiting, optional, unused = list(modules), set(unless_needed), set(without)
    while waiting:
        module = waiting.pop()
        if module in found:
            continue
        path = _path(module)
        if path is None:
            raise ValueError(f"graphgram has no module or script {module!r}")
        found[module] = path
        ours = {n.partition(".")[2] for n in _summary(path)[1] if n.startswith("graphgram.")}
        imported = ours - unused - (optional if path.name == "__init__.py" else set())
        waiting += [name for name in imported if not name.startswith(_PLUMBING)]
    return found


def _own_digests(cls: type) -> Iterator[str]:
    """Of the files of a user's class and its parents, and all they import from beside them."""
    for parent in cls.__mro__:
        package = parent.__module__.partition(".")[0]
        if package in ("builtins", "sklearn", "graphgram"):
            continue
        files = [Path(inspect.getfile(parent))]
        root = files[0].parents[parent.__module__.count(".") + (files[0].stem == "__init__")]
        installed = root.name in ("site-packages", "dist-packages")  # beside every other library
        for path in files:  # The list grows.
            digest, names = _summary(path, root)
            yield digest
            near = [name for name in names if not installed or name.partition(".")[0] == package]
            files += {file for name in near if (file := _path(name, root))} - set(files)


def code_digest(*modules: str, own: type = object, **left_out: Iterable[str]) -> str:
    """A digest of `sources`, and of a user's class `own`, which changes only when code does."""
    paths = sources(*modules, **left_out).values()
    digests = sorted([*(_summary(path)[0] for path in paths), *_own_digests(own)])
    return hashlib.sha256("".join(digests).encode()).hexdigest()[:16]
