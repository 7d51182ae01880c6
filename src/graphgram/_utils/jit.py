"""Compilation of hot loops, cached between processes.

numba's own cache does not suit a cluster. Its index file is rewritten without a lock, so jobs that
start together on different CPUs can load each other's code. It misses a change to a callee in
another file, and it raises if no folder is writable or the disk is full. Here each compiled
function is one file, written atomically and named by a digest of everything that it depends on.
"""

import inspect
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import is_jitted

from graphgram._utils.files import atomic
from graphgram.errors import InputError


def jit(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit` with a disk cache. Use as `@jit` or `@jit(fastmath=True)`."""
    if function is None:
        return lambda later: jit(later, **options)
    # Nothing calls these through a C pointer, and that wrapper is a tenth of the time to compile.
    options.setdefault("no_cfunc_wrapper", True)
    compiled: Any = numba.njit(nogil=True, **options)(function)
    if compiled is not function:  # they are the same under NUMBA_DISABLE_JIT
        with suppress(OSError):  # a function with no source file is not cached
            compiled._cache = _Cache(function)
    return compiled


class _Cache(NullCache):
    """Code is looked for in every folder, and saved in the first that can be written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        self.source = Path(inspect.getfile(function))
        # Read now: by the first call, the file may no longer hold the code that was imported.
        self.digest = sha256(self.source.read_bytes()).hexdigest()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        for path in self._paths(sig, target_context.codegen()):
            with suppress(OSError):
                content = path.read_bytes()
                if sha256(content[32:]).digest() == content[:32]:
                    return CompileResult._rebuild(target_context, *pickle.loads(content[32:]))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses of this process
            return
        payload = dumps(cres._reduce())
        for path in self._paths(sig, cres.codegen):
            with suppress(InputError):
                with atomic(path) as scratch:
                    scratch.write_bytes(sha256(payload).digest() + payload)
                return

    def _paths(self, sig: Any, codegen: Any) -> Iterator[Path]:
        versions = sys.version, numba.__version__, llvmlite.__version__, np.__version__
        switches = [getattr(numba.config, name) for name in ("BOUNDSCHECK", "OPT")]
        code = self.digest, sorted(set(_dependencies(self.function, set())))
        place = self.function.__module__, self.function.__code__.co_firstlineno
        key = repr((versions, switches, codegen.magic_tuple(), str(sig), place, code))
        stem = f"{self.source.stem}.{self.function.__name__}"
        name = f"{stem}.{sha256(key.encode()).hexdigest()[:32]}.jit"
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen, "graphgram", name)
            return
        yield self.source.parent / "__pycache__" / name
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        if os.path.isabs(home):
            yield Path(home, "graphgram", name)


def _dependencies(function: Any, seen: set[Any]) -> Iterator[str]:
    """The source of each callee and the value of each constant that numba would build in."""
    seen.add(function)
    names = set(_names(function.__code__))
    used = {name: function.__globals__[name] for name in names & function.__globals__.keys()}
    used |= inspect.getclosurevars(function).nonlocals
    package = function.__module__.partition(".")[0]
    for name, value in list(used.items()):
        if isinstance(value, ModuleType) and value.__name__.partition(".")[0] == package:
            used |= {f"{name}.{key}": vars(value)[key] for key in names & vars(value).keys()}
    for name, value in used.items():
        if is_jitted(value):
            digest = getattr(vars(value)["_cache"], "digest", None)
            yield f"{name}={digest or _source(value.py_func)}"
            if value.py_func not in seen:
                yield from _dependencies(value.py_func, seen)
        elif isinstance(value, np.ndarray):
            yield f"{name}={value.dtype}{value.shape}{sha256(value.tobytes()).hexdigest()}"
        elif isinstance(value, int | float | complex | str | tuple | np.generic):
            yield f"{name}={value!r}"
        elif callable(value) and str(getattr(value, "__module__", "")).startswith(package):
            yield f"{name}={_source(value)}"


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _source(value: Any) -> str:
    return sha256(Path(inspect.getfile(sys.modules[value.__module__])).read_bytes()).hexdigest()
