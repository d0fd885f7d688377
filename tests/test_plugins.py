"""A user's own primitives. `test_docs.py` takes one through the real search."""

import numpy as np
import pytest

import kernel
from harness import FLIP_PLUGIN, mirrored_ids
from kernel.dsl.arena import Arena
from kernel.dsl.scope import Scope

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
        ("def mine(a: Imag) -> Image: return a", "NameError: name 'Imag'"),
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
