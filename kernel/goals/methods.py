"""How a fitter or a reduction is declared, and how it talks to the agenda."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from functools import cache
from types import MappingProxyType
from typing import NamedTuple

from kernel.goals import fitters, reductions
from kernel.goals.goal import Facts, Goal


class Step(NamedTuple):
    """What a method will do next. The agenda resumes it when nothing promises more."""

    name: str
    facts: Facts = MappingProxyType({})


type Work = Iterator[Step | Goal | Work | None]
"""A method is a generator. It yields a `Step` before each piece of work, a `Goal` to pose it, further `Work` to run
beside its own, and None to sleep until another step on its goal has run.

It may hold no value of the arena across a `Step` or a sleep, and yields nothing inside `arena.temporary()`.
"""


class Method(NamedTuple):
    name: str
    parts: frozenset[str]
    """Switching off any of these switches it off."""
    start: Callable[[Goal], Work]


_METHODS: list[Method] = []


def method(*parts: str) -> Callable[[Callable[[Goal], Work]], Callable[[Goal], Work]]:
    """Declare a method, which is then started on every goal. Its file's name is one of its `parts`."""

    def declare(start: Callable[[Goal], Work]) -> Callable[[Goal], Work]:
        _METHODS.append(Method(start.__name__, frozenset({*parts, start.__module__.rpartition(".")[2]}), start))
        return start

    return declare


@cache
def methods() -> list[Method]:
    for package in (fitters, reductions):
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")
    _METHODS.sort(key=lambda each: each.name)
    return _METHODS


def later(step: Step, pose: Callable[[], Goal | None]) -> Work:
    """Work that poses one goal, when its turn comes."""
    yield step
    if goal := pose():
        yield goal
