"""Programs: parsed from text, called on a grid."""

from dataclasses import dataclass

from numpy.typing import ArrayLike

from kernel.dsl.arena import Arena
from kernel.dsl.parser import ProgramError, parse_term
from kernel.dsl.printer import program_text
from kernel.dsl.scope import Scope
from kernel.dsl.terms import Term
from kernel.dsl.types import IMAGE
from kernel.grid import Grid, as_grid


class UndefinedError(ValueError):
    """A program has no result for a grid."""


@dataclass(frozen=True)
class Program:
    term: Term

    def __call__(self, grid: ArrayLike) -> Grid:
        scope = Scope.of(Arena(), [as_grid(grid)])
        result = scope.grid(scope.value(self.term), 0)
        if result is None:
            raise UndefinedError("the program is undefined on this grid")
        return result

    def __str__(self) -> str:
        return program_text(self.term)


def parse(text: str) -> Program:
    term, kind = parse_term(text, {"input": IMAGE})
    if not IMAGE.accepts(kind):
        raise ProgramError(f"a program gives an Image, but this gives {kind}")
    return Program(term)
