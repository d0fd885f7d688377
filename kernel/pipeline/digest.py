"""Digests of the solver itself."""

import hashlib
import os
import sys
from importlib.metadata import version
from pathlib import Path

from kernel.files.plugins import Plugins

PACKAGE = Path(__file__).resolve().parents[1]
SUFFIXES = (".py", ".txt", ".json")
_COMMANDS = "apply benchmark compare data experiment fit grammar report score show usage why"
LEFT_OUT = (
    *(f"commands/{name}.py" for name in _COMMANDS.split()),
    *(f"report/{name}.py" for name in ("curve", "page", "plot", "reference", "terminal")),
    *("diagnosis", "learning", "files/disguise.py", "files/layouts.py", "pipeline/experiment.py"),
)
"""Neither `solve` nor the Python API imports these. They change no answer, and the Kaggle script lacks them."""


def package_sources() -> dict[str, str]:
    """The text of each module and data file that solving may need, by its path from the folder above the package."""
    paths = sorted(path for path in PACKAGE.rglob("[!.]*") if path.suffix in SUFFIXES)
    files = {path.relative_to(PACKAGE.parent).as_posix(): path for path in paths}
    left_out = tuple(f"{PACKAGE.name}/{name}/" for name in LEFT_OUT)
    return {name: path.read_text("utf-8") for name, path in files.items() if not f"{name}/".startswith(left_out)}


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
