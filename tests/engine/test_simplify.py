"""Simplifying and laying out programs."""

import random

import numpy as np
import pytest

from kernel.dsl.arena import Arena
from kernel.dsl.layout import WIDTH
from kernel.dsl.printer import program_text
from kernel.dsl.program import parse
from kernel.dsl.scope import Scope
from kernel.dsl.simplify import simplified_text, simplify

PREAMBLE = "background = black; grid = input; figure = strip(grid, background); "


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("grid = input; turn(grid, flip_y)", "turn(flip_y)"),
        (PREAMBLE + "paint(grid, {enclosed(figure): yellow})", "paint({enclosed(strip(black)): yellow})"),
        (PREAMBLE + "product(figure, figure)", "figure = strip(black); product(figure, figure)"),
        (PREAMBLE + "figure | keep(red) | crop | at_origin | fill(background)", "keep(red) | crop"),
        ("paint(input, {always: shift(input, down)})", "overlay(input, shift(down))"),
        ("paint(input, {keep(red): wash(input, colour_of(input, main))})", "paint({keep(red): colour_of(main)})"),
        ("adapt(input, by(6, 4), tiled)", "adapt((6, 4), tiled)"),
        (
            "append(crop(keep(input, red)), crop(keep(input, red)), down)",
            "cropped = keep(red) | crop; append(cropped, cropped, down)",
        ),
        (
            "within(facing(input, transpose), let(a, input, let(b, strip(a, black), gravity(b, down))))",
            "facing(transpose) | strip(black) | gravity(down) | unface(transpose)",
        ),
        (
            "repeat(input, let(last, grid, let(grid, input, overlay(grid, shift(last, down)))))",
            "repeat(input, overlay(input, shift(grid, down)))",
        ),
        (
            "rows | map(let(a, it, top(map(dots(a), centred(a))))) | top",
            "rows | map(let(a, it, top(map(dots(a), centred(a))))) | top",
        ),
    ],
    ids=range(11),
)
def test_needless_names_and_steps_go_and_what_repeats_is_named(before, after):
    assert simplified_text(parse(before).term) == after


def test_a_long_program_takes_several_lines():
    text = """\
figure = strip(black);
paint({
  exactly(neighbours(figure, straight), 2) & ~figure: yellow,
  above(like_neighbours(vertical), 1) & figure: red
})"""
    assert str(parse(" ".join(text.split()))) == str(parse(text)) == text


def test_a_pipeline_may_go_on_in_the_next_line():
    assert parse("\n  x = strip(black)  # the figure\n    | crop\n  x\n    | tile(2)") == parse(
        "x = strip(black) | crop; x | tile(2)"
    )


def test_a_program_that_would_nest_too_deeply_without_its_names_keeps_them():
    term = parse("x = input; " + f"x = x{' | roll(up)' * 30}; " * 30 + "x").term
    assert parse(simplified_text(term)).term == term


def test_a_program_that_doubles_with_every_name_stays_short():
    assert len(simplified_text(parse("x = input; " + "x = unite(x, x); " * 40 + "x").term)) < 2000


IMAGES = [
    "strip(I,C)",
    "keep(I,C)",
    "fill(I,C)",
    "recolour(I,C)",
    "wash(I,C)",
    "clear(I)",
    "swap(I,C,C)",
    "replace(I,C,C)",
    "invert(I)",
    "negative(I)",
    "crop(I)",
    "at_origin(I)",
    "at_origin(crop(keep(I,C)))",
    "move(I,down)",
    "turn(I,T)",
    "overlay(I,I)",
    "unite(I,I)",
    "place(I,L)",
    "union(L)",
    "top(L)",
    "keep(strip(I,C),C)",
    "strip(fill(I,C),C)",
    "adapt(I,size(I),tiled)",
    "adapt(I,by(2,3),tiled)",
    "coordinate(I,up)",
    "uniform(I,count(L))",
    "uniform(I,count_colour(I,C))",
    "overlay(wash(input,C),place(input,L))",
    "paint(I,{always:I})",
    "paint(I,{always:C})",
    "paint(I,{I&~I:C,I:I})",
    "paint(input,{I:wash(input,C)})",
    "paint(I,{I:wash(I,C)})",
]
NAMES = ("a", "b", "grid", "input", "it")


def random_program(dice):
    """Text with names that hide each other, loops within loops, and the steps that simplifying knows."""

    def expand(pattern, names, depth, looping):
        return "".join(part(char, names, depth - 1, looping) if char.isupper() else char for char in pattern)

    def part(kind, names, depth, looping):
        def image(*bound, loop=looping):
            return part("I", (*names, *bound, *bound), depth - 1, loop)

        new, draw = dice.choice(NAMES), dice.random()
        if kind == "T":
            return dice.choice(["unturned", "flip_x", "transpose"])
        if kind == "C":
            return dice.choice(["black", "black", "red", "blue", f"colour_of({dice.choice(names)},rare)"])
        if kind == "L":
            if looping and draw < 0.4:
                return f"peers({image()})"
            members = f"split_colors({image()})"
            return members if draw > 0.85 else f"for_each({new},{members},{image(new, loop=True)})"
        if depth <= 0 or draw < 0.05:
            return dice.choice([*names, *names, "[[1,_],[0,2]]"])
        if draw < 0.25:
            return f"let({new},{image()},{image(new)})"
        if draw < 0.3:
            return f"within(facing({image()},{part('T', names, 0, looping)}),{image()})"
        if draw < 0.35:
            return f"repeat({image()},overlay({image('grid')},grid))" if depth < 4 else image()
        if draw < 0.5:
            return expand("place(I,L)", names, depth + 1, looping)
        return expand(dice.choice(IMAGES), names, depth, looping)

    return part("I", ("input",), dice.randint(2, 5), False)


def test_simplifying_never_changes_a_result():
    dice, cells = random.Random(0), np.random.default_rng(0)
    grids = [cells.choice([0, 0, 1, 2], size).astype(np.uint8) for size in ((1, 1), (2, 3), (3, 3), (4, 3), (1, 4))]
    scope, changed, defined = Scope.of(Arena(), grids), 0, 0

    def results(term):
        with scope.arena.temporary():
            value = scope.value(term)
            return [None if (grid := scope.grid(value, at)) is None else grid.tolist() for at in range(len(grids))]

    for _ in range(600):
        term = parse(text := random_program(dice)).term
        simple, expected = simplify(term), results(term)
        assert results(simple) == expected, text
        for each in (term, simple):
            assert parse(shown := program_text(each)).term == each
            assert "\n" in shown or len(shown) <= WIDTH
        changed += simple != term
        defined += any(expected)
    assert changed > 400 and defined > 400
