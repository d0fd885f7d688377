"""How many workers this machine, or the container on it, can hold."""

from contextlib import suppress
from pathlib import Path

import joblib
import psutil

GIB = 2**30
MEMORY_PER_WORKER = 2 * GIB


def worker_count(wanted: int | None) -> int:
    """`wanted`, or one for each usable core; fewer if memory is short."""
    memory = min([psutil.virtual_memory().available, *container_memory_limits()])
    return max(1, min(wanted or joblib.cpu_count(), int(memory / MEMORY_PER_WORKER)))


def container_memory_limits(root: Path = Path("/")) -> list[int]:
    """The limits of this process's control groups and of the groups above them, in versions 1 and 2."""
    membership = root / "proc/self/cgroup"
    limits = []
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, name = line.split(":", 2)
        if controllers in ("", "memory"):
            group = Path(name.lstrip("/"))
            file = "memory.limit_in_bytes" if controllers else "memory.max"
            for folder in (group, *group.parents):
                with suppress(OSError, ValueError):  # No such group in this mount, or no limit.
                    limits.append(int((root / "sys/fs/cgroup" / controllers / folder / file).read_text()))
    return limits
