"""Where compiled code is kept, and who may write it."""

import fcntl
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kernel.errors import UserError

_OURS = (".nbi", ".nbc", ".compiled")


def cache_root() -> Path:
    """A writable folder that holds nothing but compiled code, and may be emptied at any time.

    It is the first that takes a file of: $ARC_EVOLVE_CACHE, the user's cache folder, a private temporary folder.
    """
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for folder in (os.environ.get("ARC_EVOLVE_CACHE"), os.path.join(home, "arc-evolve")):
        if folder and not folder.startswith("~"):  # A user without a home keeps the tilde.
            with suppress(OSError):
                return _writable(Path(folder).absolute())
    with suppress(OSError):
        private = _writable(Path(tempfile.gettempdir()) / f"arc-evolve-{os.getuid()}")
        if private.lstat().st_uid == os.getuid():  # What is cached gets executed.
            return private
    raise UserError("no folder can hold the compiled code: set ARC_EVOLVE_CACHE to a writable one with free space")


def _writable(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(b"?")
    return folder


@contextmanager
def _locked() -> Iterator[Path]:
    root = cache_root()
    with (root / "lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield root


@contextmanager
def first_compile(build: str) -> Iterator[bool]:
    """Whether `build` has yet to be compiled. If so, other processes wait here until the block has done it."""
    with _locked() as root:
        done = root / f"{build}.compiled"
        first = not done.exists()
        yield first
        done.touch()


def empty_cache() -> None:
    """Delete the compiled code, and nothing else that the folder may hold."""
    with _locked() as root:
        for path in [path for path in root.rglob("*") if path.suffix in _OURS]:
            path.unlink(missing_ok=True)
