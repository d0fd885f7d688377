"""Families of recipes, and idioms mined from programs, on made-up tasks."""

import numpy as np
import pytest

from kernel.bank.cookbook import IDIOMS, Cookbook, RecipeError, cookbook
from kernel.dsl.parser import parse_term
from kernel.dsl.printer import text
from kernel.dsl.program import parse
from kernel.dsl.terms import VARIABLES
from kernel.learning.corpus import Solved, Written, corpus
from kernel.learning.holdings import Survey
from kernel.learning.idioms import Example, Level, Miner, Want, fit_idioms
from kernel.learning.records import Lesson, record
from kernel.solver.search import solve_task
from kernel.solver.settings import Settings
from kernel.task import Pair, Task


def lesson(program, seed=0, side=9):
    """Red and green specks, and what the program makes of them."""
    dice, run = np.random.default_rng(seed), parse(program)
    grids = [dice.choice(np.array([0, 2, 3], np.uint8), (side, side + at), p=(0.8, 0.1, 0.1)) for at in range(4)]
    outputs = [np.array(run(grid), np.uint8) for grid in grids]
    return Lesson(Task(f"made {seed}", tuple(map(Pair, grids[:3], outputs)), (grids[3],)), outputs[3:])


def recipes(lines):
    book = Cookbook()
    book.read("mine.txt", lines)
    return {name: [text(one.term) for one in pool.recipes] for name, pool in book.pools.items()}


def test_a_family_fills_further_arguments_with_constants():
    (listed,) = recipes("ONE 9:\n    grid\n    <crop grow>(strip(grid, red))").values()
    assert listed == ["grid", "crop(strip(grid, red))", "grow(strip(grid, red), AXES90)"]


def test_a_star_stands_for_the_quick_primitives_that_give_the_type_of_the_pool():
    found = recipes("ONE 9:\n    grid\n    *(grid)\nTWO 9:\n    depth(grid, around)\n    *(grid)")
    images, fields = ({each.partition("(")[0] for each in listed} for listed in found.values())
    assert {"turn", "enclosed", "scale"} <= images and {"distance", "tour"} <= fields
    assert not images & {*fields, "denoise", "facing", "overlay", "objects"}


def test_a_pool_can_be_continued_from_a_later_one():
    book = Cookbook()
    book.read("mine.txt", "ONE 2:\n    grid\nTWO 2:\n    figure\nONE +3:\n    crop(TWO)")
    assert book["ONE"].limit == 5 and book.sources("ONE") == {"ONE", "TWO"}


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("ONE 2:\n    *(grid)", "line 2: a family cannot be a pool's first line"),
        ("ONE 2:\n    grid\n    <crop corp>(grid)", "line 3: corp does not"),
        ("ONE 2:\n    grid\n    *(most)", "line 3: no primitive"),
        ("ONE 2:\n    grid\nONF +1:", "line 3: there is no pool 'ONF'"),
        ("ONE 2:\n    grid\nTWO 2:\n    crop(ONE)\nONE +1:\n    box(TWO)", "line 6: the pool TWO is made from ONE"),
    ],
)
def test_a_mistake_names_its_line(lines, complaint):
    with pytest.raises(RecipeError, match=f"^mine.txt, {complaint}"):
        recipes(lines)


@pytest.mark.parametrize(
    "program", ["paint({swell(keep(red), falling, 2): yellow})", "keep(red) | tile(3) | fill(black)"]
)
def test_families_reach_a_plain_step_that_has_no_line_of_its_own(program):
    task, (answer,) = lesson(program)
    others = ("enumeration", "evolution", "objects", "last_steps", "canvases", "views", "rounds")
    others += ("sweeps", "regions", "figures", "matches", "constants", "context", "sequences", "placing")
    guesses = solve_task(task, Settings(evaluations=60_000, without=others)).guesses[0]
    assert np.array_equal(guesses[0].grid, answer) and ("swell" in guesses[0].program or "tile" in guesses[0].program)


def test_a_pool_holds_a_value_however_it_is_spelt():
    program = "specks = keep(input, red); place(input, map(objects(strip(black), sides), bridge(it, crop(specks))))"
    found = Survey(["HUE", "OBJECTS", "PARTNER"]).holdings(parse(program).term, lesson(program).task)
    held = {text(term): pools for term, pools in found.items()}
    assert held["keep(grid, red)"] == {"HUE"}
    assert held["crop(keep(grid, red))"] == {"PARTNER"}
    assert held["objects(figure, sides)"] == {"OBJECTS"}
    assert held["figure"] == {"figure"}


def mined(*programs):
    solved = [Solved(lesson(each, seed).task, 2, parse(each).term) for seed, each in enumerate(programs)]
    return [line.strip() for line in fit_idioms(solved).splitlines()[1:]]


SHADOW = "paint({{always: gravity(outline(keep({}), straight), {})}})"


def test_an_idiom_takes_holes_from_pools_and_the_like_of_its_constants():
    heading, line = mined(SHADOW.format("red", "down"), SHADOW.format("green", "left"))
    assert heading.startswith("FAR_IMAGE +")
    assert line.startswith("gravity(outline(") and line.endswith("  # 2")
    assert "red" not in line and ("<up down left right>" in line or "SIDE" in line)


def test_one_task_makes_no_idiom_and_nor_does_what_the_first_level_holds():
    assert not mined(SHADOW.format("red", "down"), *["paint({always: gravity(strip(black), up)})"] * 3)


def test_what_many_tasks_take_from_a_late_level_moves_to_an_earlier_one():
    heading, line = mined(*["paint({always: roll(input, down)})"] * 8)
    assert heading.startswith("NEAR_IMAGE +") and line.startswith("roll(")


def test_two_pools_are_never_made_from_each_other():
    def wants(program, inner, pool):
        term = parse_term(program, VARIABLES)[0]
        held = {term: set(), parse_term(inner, VARIABLES)[0]: {pool}}
        return [Want(Example(task, 9, term, held), term) for task in "ab"]

    miner, deep = Miner({"BOX": 1, "PIVOT": 1}), "box(box(box(box(figure))))"
    (first,), _ = miner.mine(Level("BOX", (), 9), wants(f"crop({deep})", deep, "PIVOT"))
    assert first.text == "crop(PIVOT)"
    assert not miner.mine(Level("PIVOT", (), 9), wants(f"middle({deep})", deep, "BOX"))[0]


def test_mining_sets_the_shipped_idioms_aside_and_puts_them_back():
    def shipped():
        return [line for pool in cookbook().pools.values() for line in pool.recipes.values() if IDIOMS in line]

    before = shipped()
    with cookbook().without_idioms():
        assert not shipped()
    assert before and shipped() == before


def test_the_corpus_has_written_programs_and_those_found_late():
    searched = record(lesson("turn(flip_x)"), Settings(evaluations=3000))
    early, late = (searched._replace(steps=[one._replace(seconds=s) for one in searched.steps]) for s in (0.0, 1.0))
    written = [Written("made 0", parse("crop").term), Written("another", parse("box").term)]
    assert [(one.weight, one.program) for one in corpus([early, early], written)] == [(2, written[0].program)]
    assert [one.program for one in corpus([late], [])] == searched.true_programs[:1] != []
