"""A CPU solver for the Abstraction and Reasoning Corpus.

Each name below is imported on first use, so that commands which compile nothing start quickly.
"""

import importlib
from typing import Any

from kernel.errors import needing_posix

__version__ = "0.2.0"

_HOMES = {
    "kernel.api": "explain judge load load_plugin merge rank solve solve_many solve_set",
    "kernel.report.results": "TaskSolution",
    "kernel.dsl.program": "parse UndefinedError",
    "kernel.dsl.parser": "ProgramError",
    "kernel.dsl.custom": "primitive Image Mask Field Layers Colour Number Truth Direction Vector Size",
    "kernel.bank.cookbook": "recipe",
    "kernel.dsl.piece": "CLEAR",
    "kernel.errors": "UserError",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

__all__ = list(_HOME_OF)


def __getattr__(name: str) -> Any:
    if name not in _HOME_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with needing_posix(f"kernel.{name}"):
        return getattr(importlib.import_module(_HOME_OF[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
