"""Runs every primitive on awkward arguments, and the whole search on small tasks. Meant for NUMBA_BOUNDSCHECK=1."""

import random
import sys

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.parser import parse_term
from kernel.dsl.piece import Piece
from kernel.dsl.program import parse
from kernel.dsl.registry import PRIMITIVES, primitive
from kernel.dsl.scope import Scope
from kernel.dsl.types import IMAGE, Image, literals
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings
from kernel.task import Pair, Task

PICTURES = [
    "input",
    "strip(input, black)",
    "keep(input, red)",
    "clear(input)",
    "crop(keep(input, blue))",
    "move(strip(input, black), (-3, 5))",
    "move(input, (70, -70))",
    "part(input, down_right, (2, 3))",
    "turn(input, transpose)",
    "uniform(input, 200)",
    "distance(keep(input, red), around)",
    "[[1]]",
    "[[_]]",
    "[[0, 11, _], [254, 2, 10]]",
]
STEPS = ["up", "right", "down_left", "(0, 0)", "(1, 1)", "(2, 3)", "(-2, 5)", "(64, 64)", "(65, 1)", "(9999, -9999)"]
NUMBERS = ["0", "1", "2", "3", "-1", "-40", "64", "9999", "over(1, 0)", "times(9999, 9999)"]
LISTS = ["objects(strip(input, black), corners)", "split_colors(input)", "rows(input)", "dots(keep(input, red))"]
ARGUMENTS = {
    "picture": PICTURES,
    "vector": STEPS,
    "number": NUMBERS,
    "Layers": [*LISTS, "map(rows(input), clear)", "map(split_colors(input), move((-50, 50)))"],
    "Numbers": [f"map({layers}, measure(area))" for layers in LISTS],
    "Table": ["{1: red}", "{(0, _): red, (1, 1): blue}", "{(0, 0, 0): red}", "{(0, 0, 0, 0, 0): red}"],
}


def edge_grids():
    noise = np.random.default_rng(0)
    shapes = [(1, 1), (1, 7), (6, 1), (2, 2), (3, 3), (5, 9), (12, 12), (1, 64), (64, 1)]
    grids = [noise.choice([0, 0, 0, 1, 2, 9], shape) for shape in shapes]
    return [*grids, np.zeros((4, 4)), np.full((3, 5), 2), np.eye(64), np.tile([[1, 2], [2, 0]], (5, 4))]


def sweep():
    scope, dice = Scope.of(Arena(), edge_grids()), random.Random(0)
    known = {}

    def options(kind):
        if kind not in known:
            texts = ARGUMENTS.get(kind.family or kind.name) or literals(kind)
            known[kind] = [scope.value(parse_term(text, {"input": IMAGE})[0]) for text in texts]
        return known[kind]

    for name, one in PRIMITIVES.items():
        choices = [options(kind) for kind in one.parameters]
        with scope.arena.temporary():
            try:
                results = {scope.apply(name, *map(dice.choice, choices)) for _ in range(250)}
            except IndexError:
                sys.exit(f"overrun in {name}")
        assert results != {scope.arena.undefined}, f"{name} is never defined"


def search():
    grids = [grid.astype(np.uint8) for grid in edge_grids()]
    for inputs, outputs in (((4, 5, 6), None), ((0, 1, 2), None), ((5, 6, 12), (4, 3, 4)), ((0, 9), (1, 2))):
        targets = [grids[at] for at in outputs] if outputs else [np.sort(grids[at][::-1] // 2, axis=1) for at in inputs]
        task = Task("sweep", tuple(Pair(grids[at], y) for at, y in zip(inputs, targets, strict=True)), (grids[12],))
        for method, evaluations in (("full", 600_000), ("ge", 10_000)):
            solution = solve_task(task, Settings(method, evaluations=evaluations))
            assert solution.stopped == "solved" or solution.evaluations >= evaluations
            # The full method offers only images of the outputs' sizes, and none has those of the last task.
            assert solution.guesses[0] or (method, outputs) == ("full", (1, 2)), "a search made no guess"
            for guess in solution.guesses[0]:
                assert np.array_equal(parse(guess.program)(task.tests[0]), guess.grid)


def overrun(image: Image) -> Image:
    return Piece(image.cells, image.cells[image.cells.shape[0], 0] + 0, 0)


if __name__ == "__main__":
    if sys.argv[1:] == ["overrun"]:
        primitive(overrun)
    sweep()
    search()
    print(f"swept {len(PRIMITIVES)} primitives")
