"""How much memory this process may use: the machine's, or less in a cluster job or a container."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

MEMBERSHIP = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")


def physical_bytes() -> float:
    """Infinite on a system that does not say."""
    with suppress(AttributeError, OSError, ValueError):
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return math.inf


def granted_bytes() -> float:
    """The least limit of this process's control group and those above it, or infinity."""
    least = math.inf
    for file in _limit_files():
        with suppress(OSError, ValueError):  # absent, or "max"
            least = min(least, int(file.read_text()))
    return least


def _limit_files() -> Iterator[Path]:
    try:
        lines = os.fsdecode(MEMBERSHIP.read_bytes()).splitlines()
    except OSError:
        return
    for line in lines:
        controllers, _, path = line.partition(":")[2].partition(":")
        group = PurePosixPath(path.lstrip("/"))
        for level in (group, *group.parents):
            if not controllers:  # version 2
                yield GROUPS / level / "memory.max"
            elif "memory" in controllers.split(","):
                yield GROUPS / "memory" / level / "memory.limit_in_bytes"
