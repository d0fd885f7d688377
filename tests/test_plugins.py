"""A user's own primitives and recipes. `test_docs.py` takes one through the real search."""

import sys

import numpy as np
import pytest

import kernel
from harness import FLIP_PLUGIN, ROOT, mirrored_ids
from kernel.bank.cookbook import Cookbook, RecipeError, cookbook
from kernel.dsl.arena import Arena
from kernel.dsl.scope import Scope
from kernel.dsl.terms import literal
from kernel.files.plugins import installed_plugins
from kernel.fit.problem import Definitions, Examples, Problem

HEADER = "import enum; import numpy as np; from kernel import *\n@primitive\n"
GRID = [[0, 0, 0, 0], [0, 1, 2, 0], [0, 0, 0, 3]]


def load(space, definition):
    kernel.load_plugin(space.write("mine.py", HEADER + definition))


@pytest.mark.parametrize(
    ("definition", "program", "built_in"),
    [
        ("(a: Image) -> Image: return a[:, ::-1]", "mine", "turn(flip_x)"),
        ("(a: 'Image', c: Colour) -> 'Image | None': return np.where(a == c, CLEAR, a)", "mine(red)", "strip(red)"),
        (
            "(a: Mask) -> Mask: return ~a",
            "mine(keep(input, red)) | fill(red)",
            "keep(red) | invert | recolour(blue) | fill(red)",
        ),
        ("(a: Image) -> Colour: return a.max()", "keep(mine(input))", "keep(green)"),
        ("(a: Image) -> Number: return len(a)", "tile(mine(input))", "tile(3)"),
        ("(a: Image) -> Truth: return (a == 3).any()", "when(mine(input))", "input"),
        ("(a: Image) -> Size: return a.shape[::-1]", "plain(mine(input), red)", "plain((4, 3), red)"),
        ("(a: Image, d: Direction) -> Image: return np.roll(a, d, (0, 1))", "mine(left)", "roll(left)"),
        ("(a: Image) -> Field: return a * 20", "only(exactly(mine(input), 40))", "keep(red)"),
        (
            "(a: Layers) -> Image: return max(a, key=np.max)",
            "overlay(clear(input), mine(dots(strip(black))))",
            "keep(green)",
        ),
        (
            "(a: Image) -> Image: return a * 0 + 5",
            "place(input, map(dots(strip(black)), mine))",
            "strip(black) | recolour(grey)",
        ),
        (
            "(a: Image) -> Layers: return [np.where(a == c, a, CLEAR) for c in (1, 2, 7)]",
            "mine | top",
            "keep(red) | crop",
        ),
    ],
)
def test_a_primitive_gives_the_very_value_that_its_built_in_equal_does(here, definition, program, built_in):
    load(here, "def mine" + definition)
    scope = Scope.of(Arena(), [np.array(GRID, np.uint8), np.flipud(np.array(GRID, np.uint8))])
    mine, theirs = (scope.value(kernel.parse(text).term) for text in (program, built_in))
    assert mine == theirs != scope.arena.undefined


def test_an_enum_gives_constants_and_a_plugin_joins_the_grammar(here):
    source = "def mine(a: Image, edge: Edge) -> Image:\n    return a[:1] if edge is Edge.HEAD else a[-1:]\n"
    here.write("mine.py", HEADER.replace("@", "Edge = enum.IntEnum('Edge', 'HEAD FOOT')\n@") + source)
    assert "mine(<Image>, <Edge>)" in here.run("grammar", "--plugin", "mine.py")
    assert kernel.parse("mine(foot)")(GRID).tolist() == GRID[-1:]


def test_none_and_an_exception_are_undefined_and_the_exception_is_named_once(here, capsys):
    load(here, "def mine(a: Image) -> Image:\n    return None if len(a) == 1 else a[[3]]")
    for grid in ([[1]], GRID, GRID):
        with pytest.raises(kernel.UndefinedError):
            kernel.parse("mine")(grid)
    [line] = capsys.readouterr().err.splitlines()
    assert "line 4 raised IndexError" in line


def test_a_plugin_can_be_edited_and_loaded_again(here):
    for colour in (1, 2):
        load(here, f"def mine(a: Image) -> Image: return np.full((1, 1), {colour})")
        assert kernel.parse("mine")(GRID).tolist() == [[colour]]
    with pytest.raises(kernel.UserError, match="has this name already"):
        kernel.load_plugin(here.write("other.py", (here.path / "mine.py").read_text()))


@pytest.mark.parametrize(
    ("definition", "complaint"),
    [
        ("def mine(a: Image) -> Image return a", "line 3: expected ':'"),
        ("def mine(a: Imag) -> Image: return a", "name 'Imag' is not defined"),
        ("def mine(a) -> Image: return a", "parameter a needs an annotation: Image, Mask"),
        ("def mine(a: Image): return a", "its result needs an annotation"),
        ("def mine(a: np.ndarray) -> Image: return a", "ndarray is not a type of the language"),
        ("def mine() -> Image: return None", "1 to 4 arguments"),
        ("def mine(a: enum.IntEnum('Hue', 'RED')) -> Image: return None", "the name red is taken; rename it"),
        ("def crop(a: Image) -> Image: return a", "has this name already"),
        ("def mine(a: Image) -> Image:\n    return np.maximum(a, a.T)", "shape (6, 8), line 4 raised ValueError"),
        ("def mine(a: Image) -> Image: return a.ravel()", "rows and columns"),
        ("def mine(a: Image) -> Image: return a / 2", "whole numbers"),
        ("def mine(a: Image) -> Image: return a + 1", "from 0 to 9, or CLEAR"),
        ("def mine(a: Image) -> Mask: return a", "True or False"),
        ("def mine(a: Image) -> Colour: return 10", "one of black, blue"),
        ("def mine(a: Image) -> Image: return np.random.randint(0, 9, a.shape)", "two results"),
    ],
)
def test_a_mistake_is_explained_in_one_line_before_anything_is_written(here, definition, complaint):
    here.tasks("a")
    here.write("mine.py", HEADER + definition)
    [line] = here.run("solve", "tasks", "--plugin", "mine.py", status=2).splitlines()
    assert "mine.py, line" in line and complaint in line and not here.out.exists()


def test_a_file_without_primitives_is_refused(here):
    here.write("mine.py", FLIP_PLUGIN.replace("@primitive", ""))
    assert "no function in it" in here.run("grammar", "--plugin", "mine.py", status=2)


def test_workers_are_not_started_without_a_primitive_that_has_no_file(here):
    @kernel.primitive
    def mine(image: kernel.Image) -> kernel.Image:
        return image

    with pytest.raises(kernel.UserError, match="put it in a file"):
        kernel.solve_set("tasks")


def test_the_workers_get_a_plugin_and_an_edit_to_it_makes_a_new_run(space):
    space.tasks("plugin-a")
    for source, searches in [(FLIP_PLUGIN, 1), (FLIP_PLUGIN, 1), (FLIP_PLUGIN.replace(":, ::-1", "::-1"), 2)]:
        space.write("mine.py", source)
        space.run("solve", "tasks", "--plugin", "mine.py")
        assert len(space.searched()) == searches
    assert mirrored_ids(space.out / "earlier/001") == {"plugin-a"} and not mirrored_ids(space.out)


# Plugins in the real search.

EVERY_SECOND = "def every_second(layers: Layers) -> Layers: return layers[::2]"
ROW_SUMS = """def row_sums(a: Image) -> Field:
    return np.where(a == CLEAR, 0, a).cumsum(axis=1) % 3"""
SORT_ROWS = "def sort_rows(a: Image) -> Image: return np.sort(a, axis=1)"
OUTLINES = "paint({place(input, map(every_second(objects(strip(black), corners)), outline(around))): grey})"
LONG_RECIPE = "roll(turn(gravity(roll(figure, <up left>), right), <flip_x flip_y>), down_left)"
LONG_PROGRAM = "strip(black) | roll(up) | gravity(right) | turn(flip_y) | roll(down_left)"


def task_of(program, make):
    dice = np.random.default_rng(0)
    pairs = [{"input": (x := make(dice)).tolist(), "output": kernel.parse(program)(x).tolist()} for _ in range(4)]
    return {"train": pairs[:3], "test": pairs[3:]}


def speckles(dice):
    return dice.choice([0, 0, 0, 1, 2, 4], (8, 9))


def blocks(dice):
    cells = np.zeros((16, 16), int)
    for y, x in np.argwhere(dice.random((4, 4)) < 0.6) * 4:
        cells[y : y + dice.integers(1, 4), x : x + dice.integers(1, 4)] = dice.integers(1, 4)
    return cells


def first_guess(task, evaluations=300_000):
    guess = kernel.solve(task, evaluations=evaluations).guesses[0][0]
    return guess.program if guess.grid.tolist() == task["test"][0]["output"] else "wrong"


@pytest.mark.parametrize(
    ("definition", "program", "make"),
    [
        (EVERY_SECOND, "paint({place(input, every_second(objects(strip(black), corners))): grey})", blocks),
        (EVERY_SECOND, "strip(black) | objects(corners) | every_second | union | crop", blocks),
        (
            EVERY_SECOND,
            OUTLINES,
            blocks,
        ),
        (ROW_SUMS, "paint({exactly(row_sums(input), 1) & keep(black): grey})", speckles),
        (ROW_SUMS, "paint({exactly(row_sums(turn(flip_y)), 2): grey})", speckles),
    ],
)
def test_a_primitive_is_found_in_the_middle_of_a_program(here, capsys, definition, program, make):
    load(here, definition)
    assert definition[4:].partition("(")[0] in first_guess(task_of(program, make))
    assert "no search called" not in capsys.readouterr().err


def test_a_file_of_recipes_alone_takes_the_search_further_until_it_is_edited(here):
    task = task_of(LONG_PROGRAM, speckles)
    for recipe, found in [(LONG_RECIPE, True), (LONG_RECIPE, True), ("roll(grid, up)", False)]:
        kernel.load_plugin(here.write("mine.py", f"import kernel\nkernel.recipe('WHOLE_IMAGE', '{recipe}')"))
        assert (first_guess(task, 20_000) != "wrong") == found
        assert len(cookbook()["WHOLE_IMAGE"].added) == len(installed_plugins()) == 1


def test_a_recipe_gets_into_a_pool_that_is_full(here):
    examples = Examples([np.array(GRID, np.uint8)], [], np.zeros(1, int))
    problem = Problem.of(Arena(), examples, Definitions(literal("black")), lambda _: None)
    before = {one.term for one in problem.bank()["SIDE"]}
    load(here, SORT_ROWS + "\nrecipe('SIDE', 'veer(up_left, half_turn)')")
    assert {one.term for one in problem.bank()["SIDE"]} > before


@pytest.mark.parametrize(
    ("pool", "recipe", "complaint"),
    [
        ("NEAR_IMAGES", "grid", "no pool 'NEAR_IMAGES'; the nearest are NEAR_IMAGE"),
        ("NEAR_IMAGE", "crop(grid", "never closed"),
        ("NEAR_IMAGE", "corp(grid)", "corp"),
        ("NEAR_IMAGE", "count(OBJECTS)", "holds Image, but this gives Number"),
        ("NEAR_IMAGE", "crop(ACTION)", "no pool ACTION stands before NEAR_IMAGE"),
        ("NEAR_IMAGE", "crop(it)", "cannot use it"),
        ("NEAR_IMAGE", "crop(output)", "cannot use output"),
        ("NEAR_IMAGE", "scale(grid, <2 flip_x>)", "constants of one type"),
        ("NEAR_IMAGE", "scale(grid, < >)", "constants of one type"),
        ("FACING", "crop(grid)", "must be a view of grid"),
        ("LAST_STEP", "crop(output)", "inside at_origin"),
    ],
)
def test_a_mistake_in_a_recipe_names_the_line_of_the_plugin(here, pool, recipe, complaint):
    here.write("mine.py", f"from kernel import recipe\n\nrecipe({pool!r}, {recipe!r})")
    [line] = here.run("grammar", "--plugin", "mine.py", status=2).splitlines()
    assert "mine.py, line 3: " in line and complaint in line


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ONE 2:\n    grid\n\n# Why.\n    corp(grid)", "line 5: .*corp"),
        ("ONE 2:\n    grid\n    count(rows(grid))", "line 3: the pool ONE holds Image"),
        ("ONE 2:\n    crop(TWO)\nTWO 2:\n    grid", "line 2: no pool TWO stands before ONE"),
        ("ONE 2:\n    grid\nONE 2:", "line 3: there is a pool ONE already"),
        ("ONE:\n    grid", "line 1: expected 'NAME limit:'"),
    ],
)
def test_a_mistake_in_a_file_of_recipes_names_its_line(text, complaint):
    with pytest.raises(RecipeError, match=f"^mine.txt, {complaint}"):
        Cookbook().read("mine.txt", text)


def test_workers_are_not_started_without_a_recipe_that_has_no_file(here):
    kernel.recipe("WHOLE_IMAGE", LONG_RECIPE)
    with pytest.raises(kernel.UserError, match="put it in a file"):
        kernel.solve_set("tasks")


def test_recipes_reach_the_workers_and_the_bundle(space):
    space.tasks("recipe-a")
    space.write("mine.py", f"import kernel\nkernel.recipe('WHOLE_IMAGE', '{LONG_RECIPE}')")
    space.run("solve", "tasks", "--out", "without")
    space.run("solve", "tasks", "--out", "with", "--plugin", "mine.py")
    space.run("--plugin", "mine.py", "--out", ".", command=(sys.executable, ROOT / "build_kernel.py"))
    (space.path / "mine.py").unlink()
    [script] = space.path.glob("*.py")
    space.run("tasks", "--out", "bundled", command=(sys.executable, script))
    assert [bool(mirrored_ids(space.path / out)) for out in ("without", "with", "bundled")] == [False, True, True]


def test_a_primitive_that_was_never_called_is_reported(here, capsys):
    load(here, SORT_ROWS + "\n@primitive\n" + EVERY_SECOND + "\nrecipe('WHOLE_IMAGE', 'sort_rows(grid)')")
    task = task_of("sort_rows", speckles)
    assert kernel.solve(task, evaluations=10_000, without="enumeration").uncalled == ("every_second",)
    here.write("sorted.json", task)
    options = "--evaluations", 10_000, "--without", "enumeration", "--jobs", 1, "--plugin", "mine.py"
    for said in (capsys.readouterr().err, *(here.run("solve", "sorted.json", *options) for _ in ("new", "resumed"))):
        assert said.count("no search called every_second.") == 1
