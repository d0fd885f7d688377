import pytest

from kernel.bank.cookbook import FOLDER, cookbook
from kernel.dsl.program import parse
from kernel.learning.provenance import Matcher, task_counts

START = "background = black\ngrid = input\nfigure = strip(grid, background)\n"


def term(body, start=START):
    return parse(start + body).term


def used(program):
    """The lines of a program, each as its pool and its text."""
    lines, found = Matcher().lines(program), set()
    for name, pool in cookbook().pools.items():
        for line in lines.intersection(pool.recipes.values()):
            file, number = line.split(", line ")
            found.add(f"{name}: {(FOLDER / file).read_text().splitlines()[int(number) - 1].strip()}")
    return found


def test_a_part_uses_its_line_and_those_that_fill_its_holes():
    assert used(term("paint(grid, {enclosed(keep(figure, green)): yellow})")) == {
        "NEAR_MASK: enclosed(SUBJECT)",
        "WIDE_IMAGE: *(AREA)",
        "WIDE_OUTPUT: *(AREA)",
        "AREA: SUBJECT",
        "SUBJECT: HUE",
        "HUE: keep(figure, KEY_COLOUR)",
        "KEY_COLOUR: COLOUR",
    }


def test_a_line_counts_only_when_a_part_reaches_it():
    assert not used(term("negative(negative(turn(keep(figure, green), flip_x)))"))


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("grid = fill(at_origin(crop(figure)), background)\ngrid", "BOX: crop(figure)"),
        ("grid = crop(figure)\npaint(grid, {motif(input): red})", "WHOLE_IMAGE: motif(grid)"),
        ("motif(fill(at_origin(crop(figure)), background))", "WHOLE_IMAGE: motif(grid)"),
        ("motif(fill(at_origin(crop(figure)), background))", "BOX: crop(figure)"),
        ("within(coarse(grid, grid), motif(input))", "COLLAPSED: coarse(grid, grid)"),
        ("within(coarse(grid, grid), motif(input))", "WHOLE_IMAGE: motif(grid)"),
        ("scale(let(input, grid, motif(input)), 2)", "FACTOR: <2 3 4 5>"),
        ("scale(let(input, grid, motif(input)), 2)", "WHOLE_IMAGE: motif(grid)"),
        ("top(map(objects(figure, sides), cut(grid, it)))", "CUTTING: cut(grid, it)"),
    ],
)
def test_lines_are_found_under_what_reductions_write(body, line):
    start = "background = black\nfigure = strip(input, background)\n" if body.startswith("grid =") else START
    assert line in used(term(body, start))


def test_a_task_counts_once_for_a_line():
    tasks = [[term("motif(grid)"), term("within(coarse(grid, grid), motif(input))")], [term("motif(grid)")], []]
    (motif,) = (line for one, line in cookbook()["WHOLE_IMAGE"].recipes.items() if one.term.op == "motif")
    counts = task_counts(tasks)
    assert counts[motif] == 2
    assert set(counts.values()) == {0, 1, 2}
