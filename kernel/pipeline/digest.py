"""Digests of the solver itself."""

import hashlib
import os
import sys
from importlib.metadata import version
from pathlib import Path

from kernel.files.plugins import Plugins

PACKAGE = Path(__file__).resolve().parents[1]
SUFFIXES = (".py", ".txt", ".json")
_FOR_FITTING = (PACKAGE / "learning", PACKAGE / "commands" / "fit.py")
"""These need a library that solving does not, and change no answer."""


def package_sources() -> dict[str, str]:
    """The text of each module and data file that solving may need, by its path from the folder above the package."""
    paths = sorted(path for path in PACKAGE.rglob("[!.]*") if path.suffix in SUFFIXES)
    paths = [path for path in paths if not any(map(path.is_relative_to, _FOR_FITTING))]
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_text(encoding="utf-8") for path in paths}


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def solver_digest(plugins: Plugins = ()) -> str:
    """Changes whenever the answers might. A stored answer serves only the solver that found it."""
    return digest((package_sources(), [plugin.source for plugin in plugins]))


def build_digest() -> str:
    """Changes whenever numba might compile again. As numba does, it goes by paths, times and the processor."""
    from numba.core.registry import cpu_target

    processor = cpu_target.target_context.codegen().magic_tuple()
    times = [(name, (PACKAGE.parent / name).stat().st_mtime_ns) for name in package_sources()]
    return digest((PACKAGE, times, sys.version, version("numba"), processor, os.environ.get("NUMBA_BOUNDSCHECK")))
