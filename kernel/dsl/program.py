"""Programs: parsed from text, called on a grid."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from numpy.typing import ArrayLike

from kernel.dsl.arena import Arena
from kernel.dsl.limit import WorkLimit
from kernel.dsl.parser import ProgramError, parse_term
from kernel.dsl.printer import program_text
from kernel.dsl.scope import Scope
from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import Term
from kernel.dsl.types import IMAGE
from kernel.dsl.undefined import why_undefined
from kernel.errors import UserError
from kernel.grid import Grid, as_grid


class UndefinedError(ValueError):
    """A program has no result for a grid."""


@contextmanager
def bounded_memory() -> Iterator[None]:
    """A user's program that fills the arena is a UserError."""
    try:
        yield
    except ArenaFullError:
        raise UserError("the program's values do not fit in memory") from None


@contextmanager
def limited_scope(arena: Arena, grid: Grid) -> Iterator[Scope]:
    """Where a user's program runs on `grid`. Too much work or memory is a UserError."""
    with bounded_memory(), arena.temporary():
        yield Scope.of(arena, [grid], WorkLimit())


@dataclass(frozen=True)
class Program:
    term: Term

    def __call__(self, grid: ArrayLike) -> Grid:
        with limited_scope(Arena(), as_grid(grid)) as scope:
            result = scope.grid(scope.value(self.term), 0)
            if result is None:
                raise UndefinedError(f"the program is undefined on this grid: {why_undefined(self.term, scope)}")
        return result

    def __str__(self) -> str:
        return program_text(self.term)


def parse(text: str) -> Program:
    term, kind = parse_term(text, {"input": IMAGE})
    if not IMAGE.accepts(kind):
        raise ProgramError(f"a program gives an Image, but this gives {kind}")
    return Program(term)
