import pytest

from kernel.bank.cookbook import FOLDER, cookbook
from kernel.dsl.program import parse
from kernel.learning.provenance import Matcher, task_counts

START = "background = black\ngrid = input\nfigure = strip(grid, background)\n"


def term(body):
    return parse(START + body).term


def used(program):
    """The lines of a program, each as its pool and its text."""
    lines, found = Matcher().lines(program), set()
    for name, pool in cookbook().pools.items():
        for line in lines.intersection(pool.recipes.values()):
            file, number = line.split(", line ")
            found.add(f"{name}: {(FOLDER / file).read_text().splitlines()[int(number) - 1].strip()}")
    return found


def test_a_part_uses_its_line_and_those_that_fill_its_holes():
    lines = used(term("paint(grid, {enclosed(keep(figure, green)): yellow})"))
    assert {"NEAR_MASK: enclosed(SUBJECT)", "WIDE_IMAGE: *(AREA)", "HUE: keep(figure, KEY_COLOUR)"} <= lines
    assert all("enclosed" in line or "keep" in line or "*" in line for line in lines)


def test_a_line_does_not_count_if_a_hole_has_what_its_pool_lacks():
    assert "NEAR_MASK: enclosed(SUBJECT)" not in used(term("enclosed(turn(figure, flip_x))"))


@pytest.mark.parametrize(
    "body",
    [
        "negative(motif(grid))",
        "let(grid, crop(figure), paint(grid, {motif(input): red}))",
        "motif(fill(at_origin(crop(figure)), background))",
        "within(coarse(grid, grid), motif(input))",
        "scale(let(input, grid, motif(input)), 2)",
    ],
)
def test_a_line_is_found_under_what_evolution_and_reductions_write(body):
    assert "WHOLE_IMAGE: motif(grid)" in used(term(body))


def test_a_task_counts_once_for_a_line():
    tasks = [[term("motif(grid)"), term("within(coarse(grid, grid), motif(input))")], [term("motif(grid)")], []]
    (motif,) = (line for one, line in cookbook()["WHOLE_IMAGE"].recipes.items() if one.term.op == "motif")
    counts = task_counts(tasks)
    assert counts[motif] == 2
    assert set(counts.values()) == {0, 1, 2}
