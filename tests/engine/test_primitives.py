import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from grids import run

from kernel.dsl.registry import PRIMITIVES, UNDO

F = "strip(input, black)"
THINGS = f"objects({F}, sides)"
A, B = "crop(keep(input, blue))", "crop(keep(input, red))"


def on_blank(image):
    return f"overlay(clear(input), {image})"


def walked(reaction, toward):
    return on_blank(f"roam({A}, obstacle({F}, {reaction}), {toward})")


def number(text):
    """A number, as a row of that many cells."""
    return f"plain(by(1, {text}), blue)"


def step(text):
    """A step, as where it takes the centre of a 5 by 5 grid."""
    return f"overlay(clear(plain((5, 5), red)), move(move([[1]], (2, 2)), {text}))"


EXAMPLES = [
    ("strip(red) | fill(green)", "12.", "13."),
    ("keep(red) | recolour(grey)", "121", ".5."),
    ("replace(blue, red)", "123", "223"),
    ("swap(blue, red)", "123", "213"),
    ("strip(black) | invert", "4.4", ".4."),
    ("negative", "112", "221"),
    ("wash(colour_of(input, rare))", "112", "222"),
    ("wash(colour_of(input, lattice))", ".5. 555 .5.", "555 555 555"),
    ("swatch(for_each(c, palette(input), plain((1, 1), c)))", "122", "2 1"),
    ("cut(input, box(keep(input, red)))", "2.1 .21", "2. .2"),
    ("only(input, [[_, 1]])", "34", ".4"),
    ("without(input, [[_, 1]])", "34", "3."),
    ("same(turn(input, flip_x))", "1231", "1..1"),
    ("differ(turn(input, flip_x))", "1231", ".23."),
    (f"unite({A}, {B})", "31.2", "1.2"),
    ("overlay(when([[5]], odd(3))) | overlay(unless([[_, 6]], exceeds(2, 1)))", "11", "51"),
    ("lookup({1: red, 2: green})", "123", "23."),
    ("lookup_pair(shift(input, right), {(2, 1): grey})", "122", ".5."),
    ("lookup_triple(input, shift(input, left), {(1, 1, 2): grey})", "112", ".5."),
    ("turn(clockwise)", "12 34", "31 42"),
    ("turn(anticlockwise)", "12 34", "24 13"),
    (on_blank(f"reflect({A}, {B}, flip_x)"), "1.2..", "....1"),
    ("line_up(for_each(t, turns(2), turn(input, t)), right)", "12", "1221"),
    (on_blank("move(input, right)"), "123", ".12"),
    ("shift(left)", "123", "23."),
    ("roll(left)", "123", "231"),
    (on_blank(f"at_origin({A})"), "..1", "1.."),
    ("trim(1)", "111 121 111", "2"),
    ("pad(1)", "2", "... .2. ..."),
    ("part(down_right, (1, 2))", "123 456", "56"),
    ("half(right)", "12345", "45"),
    (on_blank("beside(half(input, left), right)"), "12..", "..21"),
    ("adapt((1, 5), tiled)", "12", "12121"),
    ("adapt((1, 5), mirrored)", "12", "12211"),
    ("adapt((1, 5), stretched)", "123", "12223"),
    ("scale(2)", "12", "1122 1122"),
    ("unscale", "1122 1122", "12"),
    ("tile(2)", "12", "1212 1212"),
    ("mirror(down_right)", "12", "1221 1221"),
    ("append([[7]], left)", "12", "712"),
    (f"product({F}, input)", "1.2", "1.2...1.2"),
    ("arrange([[0, _, 1]])", "12", "12..21"),
    ("compress", "1122 1122 3344", "12 34"),
    ("drop_lines(grey)", "152 555 354", "12 34"),
    ("strip(black) | squeeze", "1.2 ... 3..", "12 3."),
    ("motif", "12121 12121", "12"),
    ("pool((1, 2))", "1122 1323", "12"),
    ("tally(red, 4, (2, 3))", ".", "222 2.."),
    (f"spread({F}, modulo(coordinate(input, left), 2))", "12.. ....", "1212 1212"),
    (f"ripple({F}, coordinate(input, left))", "..1.1.. .......", "1.1.1.1 1.1.1.1"),
    (f"rhythm({F}, horizontal)", ".121.. ..3...", "212121 ..3..."),
    ("exactly(versus(coordinate(input, up), coordinate(input, left)), 1)", ".. ..", "1. .1"),
    ("attract(keep(input, blue), keep(input, red))", "1.1.2..1 1.......", "..11.1.. ........"),
    ("turn(input, mirroring(left))", "12 34", "21 43"),
    (number(f"count({THINGS})"), "1.1 .1.", "111"),
    (number(f"count(objects({F}, corners))"), "1.1 .1.", "1"),
    (number(f"count(clusters({F}, 2))"), "1.1...1", "11"),
    (number(f"count(dots({F}))"), "11.2", "111"),
    ("split_colors | top", "212 111", "2.2"),
    ("panels(grey) | top", "152 555 354", "4"),
    ("tiles((1, 2)) | layer(1)", "12534", "34"),
    ("squares | bottom", "1234 5678", "12 56"),
    ("divide(1, 3) | reverse | line_up(right)", "112233", "332211"),
    ("rows | top", "12 34", "34"),
    ("columns | top", "12 34", "2 4"),
    ("strip(black) | rectangles | bottom", "111. 1111 1...", "111 111"),
    ("strip(black) | enclosed", ".1.. 1.1. .1..", ".... .1.. ...."),
    ("strip(black) | solid", ".1. 1.1 .1.", ".1. 111 .1."),
    (on_blank(f"grow({F}, straight)"), "... .2. ...", ".2. 222 .2."),
    (on_blank(f"outline({F}, diagonal)"), "... .2. ...", "2.2 ... 2.2"),
    ("interior(around)", "111 111 111", "... .1. ..."),
    ("edge(around)", "111 111 111", "111 1.1 111"),
    ("blocks(2)", "112 113", "11. 11."),
    ("flood(keep(input, red), keep(input, black))", "2.1..", ".2..."),
    ("surround", "111 121 111", "222 212 222"),
    ("majority", "111 121 111", "111 111 111"),
    ("strip(black) | nearest_colour", "1...2", "11.22"),
    ("path(keep(input, red), keep(input, black))", "2.5. 5.55 5..2", ".1.. .1.. .11."),
    (number("steps(keep(input, red), keep(input, blue), keep(input, black))"), "251 ...", "1111"),
    (number("measure(input, colour_count)"), "1212", "11"),
    (number(f"measure({F}, holes)"), "11111 1.1.1 11111", "11"),
    (number("count_colour(input, red)"), "2122", "111"),
    ("plain(size(input), red)", "13", "22"),
    (step(f"position({A})"), ".1", "..... ..... ...1. ..... ....."),
    (number(f"margin({A}, input)"), "... .1. ...", "1"),
    (number("plus(times(2, 2), minus(over(7, 2), 4))"), ".", "111"),
    (f"union(map({THINGS}, when(equals(rank(measure(area), peers(measure(area)), most), 1))))", "1.22.333", "22"),
    (f"union(map({THINGS}, when(equals(occurrences(measure(hue), peers(measure(hue))), 1))))", "1.2.1", "2"),
    (step("stretch(up, 2)"), ".", "..1.. ..... ..... ..... ....."),
    (step("stride(left, (1, 1), 1)"), ".", "..... ..... 1.... ..... ....."),
    (step("veer(up, clockwise)"), ".", "..... ..... ...1. ..... ....."),
    (f"{THINGS} | sort(area, ascending) | line_up(right)", "333.1.22", "122333"),
    (f"{THINGS} | filter(area, most) | union", "11.2.33", "11...33"),
    (f"{THINGS} | reject(area, most) | union", "11.2.33", "2"),
    (f"{THINGS} | having(red) | union", "11.2.33", "2"),
    (f"{THINGS} | distinct(hue) | swatch", "1.2.1", "1 2"),
    (f"{THINGS} | duplicate(2) | line_up(right)", "1.2", "1122"),
    (f"{THINGS} | pick(shape, rarest)", "11.2.33", "2"),
    (f"place(input, having({THINGS}, red))", "1.2.", "..2."),
    (f"rows({F}) | pile(one)", "11.. .2.2", "1..2"),
    (f"rows({F}) | pile(every)", "11.. .2.2", ".2.."),
    (f"{THINGS} | pack", "11..22 ...... 33..44", "1122 3344"),
    (f"{THINGS} | mosaic", "11..22 ...... 33..44", "12 34"),
    (f"{THINGS} | bars(area)", "1.2 1..", "11 2."),
    (f"{THINGS} | jigsaw", "11.2 1...", "11 12"),
    ("strip(black) | seen(left)", "1..2.", ".1112"),
    ("strip(black) | beams(horizontal)", ".2. ...", "222 ..."),
    ("strip(black) | connect(horizontal)", "1.1.2", "111.2"),
    ("strip(black) | between(horizontal) | recolour(grey)", "1.2.", "555."),
    ("line_colour(horizontal)", "112 343", "111 333"),
    ("settle(keep(input, red), keep(input, grey), right)", "2..5.", "..2.."),
    ("strip(black) | gravity(right)", "1.2..", "...12"),
    ("coordinate(left) | modulo(3)", ".....", ".12.1"),
    ("coordinate(left) | exactly(2)", "....", "..2."),
    ("coordinate(left) | above(1)", "....", "..11"),
    ("coordinate(right) | peak", "...", "1.."),
    ("uniform(4)", "..", "44"),
    ("strip(black) | distance(straight)", "1.. ...", ".12 123"),
    ("depth(around)", "111 111 111", "111 121 111"),
    ("strip(black) | reach(left)", "1..1 1...", ".12. .123"),
    ("strip(black) | neighbours(around)", "1.1 ...", ".2. 121"),
    ("like_neighbours(straight)", "112", "11."),
    ("strip(black) | line_count(horizontal)", "1.1 .1.", "222 111"),
    ("run_length(horizontal)", "11122", "33322"),
    ("colour_rank", "55577", "...11"),
    (f"{THINGS} | chart(area)", "555.5", "333.1"),
    (f"{THINGS} | chart_rank(area, least)", "555.5.55", "222...11"),
    (f"{THINGS} | chart_twins(shape)", "55.5.55", "22.1.22"),
    ("strip(black) | repair(periodic)", "123123123 12.123..3", "123123123 123123123"),
    ("strip(black) | repair(isometric)", "1234321 5.78765", "1234321 5678765"),
    ("denoise(periodic)", "123123123123 123129123123", "123123123123 123123123123"),
    (on_blank(f"wash(hub({F}, left_right), red)"), "1.1.1..", "..2...."),
    (f"kaleidoscope({F}, {B}, left_right)", "1.2..", "1.2.1"),
    ("strip(black) | symmetrise(left_right)", "..1.1.. 2.333..", "..1.1.. 2.333.2"),
    ("strip(black) | unfold(both_ways)", "12. ...", "121 121"),
    (f"nearest({A}, {THINGS}, larger)", "1.2.33", "33"),
    (f"twin({A}, {THINGS}, area)", "11.2.33", "33"),
    (number(f"count_related({A}, {THINGS}, touching)"), "213.4", "11"),
    (number(f"relates({A}, {B}, in_row)"), "1.2", "1"),
    (step(f"toward({A}, {B})"), "1.. ..2", "..... ..... ..... ...1. ....."),
    (on_blank(f"move({A}, align({A}, {B}, contact))"), "1...2", "...1."),
    (step(f"heading({F}, mark)"), "112", "..... ..... ...1. ..... ....."),
    (step(f"outward({A}, input)"), ".1. ... ...", "..... ..1.. ..... ..... ....."),
    (on_blank(f"move({A}, slide({A}, {F}, right))"), "11...2", "...11."),
    (f"drop({THINGS}, {F}, right)", "11.2...", "....112"),
    (on_blank(f"ray({A}, {F}, right, stopping)"), "1..2.", ".11.."),
    (on_blank(f"ray({A}, {F}, down_right, bouncing)"), "1... .... 2222", "..1. .1.. ...."),
    (on_blank(f"star({A}, {F}, horizontal, passing)"), ".1.2.", "1.111"),
    (on_blank("trail([[1, 2]], input, (0, 3))"), "........", "...12.12"),
    (on_blank(f"bridge({A}, {B})"), "1..2 1...", ".11. ...."),
    (on_blank(f"elbow({A}, {B}, horizontal)"), "1.. ..2", ".11 ..1"),
    (on_blank(f"centred([[3, 4, 3]], {A})"), "..1.", ".343"),
    (on_blank(f"fitted([[3, 4]], {A}, scaled)"), ".1111", ".3344"),
    (on_blank(f"stamp([[3, 4, 3]], {THINGS})"), ".1...1.", "343.343"),
    (on_blank(f"complete({B}, [[1, 2, 3]], rigid)"), "..2..", ".123."),
    (f"matches({F}, [[2, 3]], [[2]], rigid)", "2..2.", "23.23"),
    (f"find({F}, [[4, 4]], rigid)", "1.11.", "..44."),
    (on_blank(f"stencil({A}, [[_, 2, _], [_, 10, _], [_, 3, _]])"), "111 111 111", ".2. .1. .3."),
    ("within(facing(input, upright(right)), overlay(input, [[9]]))", "123", "129"),
    ("within(casting(input, red, blue), keep(input, blue))", "12", ".2"),
    ("within(roles(input, input, [[0]], by_count), keep(input, blue))", "7788.7", "77...7"),
    (f"within(focus(input, input, crop({F})), turn(input, flip_x))", ".12..", ".21.."),
    ("within(coarse(input, input), turn(input, flip_x))", "1112", "2221"),
    ("within(unruled(input, input, grey), turn(input, flip_x))", "1523", "3521"),
    ("within(board(input, input, panels(input, grey)), roll(input, right))", "11522", "22511"),
    (on_blank("middle(input)"), "1111 1112", ".... ..1."),
    (on_blank(f"centroid({F}, rounded_down)"), "11...1", "..1..."),
    (on_blank(f"centroid({F}, rounded_up)"), "11..1", "..1.."),
    (f"radius(input, {A}, rounded_up)", "1.. ... ...", ".12 123 233"),
    (f"radius(input, {A}, rounded)", "1.. ... ...", ".12 112 223"),
    ("disc([[4]], 3) | half(up_left)", "1", "... .44 .44"),
    ("disc([[4, 4], [4, 4]], 2)", "1", ".44. 4444 4444 .44."),
    (on_blank(f"swell({A}, straight, 2)"), "1... .... ....", "111. 11.. 1..."),
    (f"spiral({A}, input, right, 1)", "... .1. ...", "444 3.1 322"),
    (f"spiral({A}, input, up, -2) | above(-1)", "... ... ..1 ... ...", "111 1.1 1.1 1.. 111"),
    ("tour(input, by_columns)", "111 111", ".24 135"),
    ("tour(input, snaking)", "111 111", ".12 543"),
    ("tour(input, winding_in)", "111 111 111", ".12 783 654"),
    ("tour(input, winding_out)", "11 11 11", "54 .3 12"),
    (f"tour({F}, circling)", "1.1 ... 1.1", "..1 ... 3.2"),
    (f"tour({F}, following)", "111 1.1 ..1", "432 5.1 ..."),
    (f"split_colors({F}) | order(by_rows) | swatch", ".32 1.3", "3 2 1"),
    (f"pour(split_colors({F}), input, snaking)", "2.1 21.", "112 ..2"),
    (f"cycle(coordinate(input, left), dots({F}))", "3.4..", "34343"),
    ("otherwise(crop(keep(input, red)), [[5]])", "11", "5"),
    ("otherwise(when([[4]], odd(1)), [[5]])", "11", "4"),
    (number(f"index({A}, {THINGS})"), "2.3.1", "11"),
    (f"{THINGS} | advance(-1) | line_up(right)", "1.2.3", "312"),
    (f"sort_by({THINGS}, map({THINGS}, measure(area))) | line_up(right)", "33.1.222", "133222"),
    ("recode(input, dots(bottom(columns(input))), dots(layer(columns(input), 1)))", "123 341", "224 442"),
    (f"split_colors({F}) | stacking | swatch", "..1.. ..1.. 22122 ..1.. ..1..", "2 1"),
    (f"split_colors({F}) | stacking | swatch", "22. 211 .11", "2 1"),
    (f"split_colors({F}) | stacking | swatch", "1111.. 1.2122 1111.2 ..2..2 ..2222", "2 1"),
    (on_blank(f"dock({A}, input, down)"), ".1. ... ...", "... ... .1."),
    (number(f"separation({A}, {B})"), "1... ...2", "111"),
    (on_blank(f"sweep({A}, (1, 3))"), "1... ....", "11.. ..11"),
    (on_blank(f"reflect({A}, {B}, hinge({B}))"), "1.2 .2. 2..", "... ... ..1"),
    (on_blank(f"nestle({A}, keep(input, red), turning)"), "22.2 22.2 .... 11..", "..1. ..1. .... ...."),
    ("register(divide([[1, 2, 3], [1, 2, 2]], 2, 1), keep(input, red), rigid)", ".22..2.", "122.123"),
    ("register(divide([[1, 2, 2]], 1, 1), keep(input, red), turning)", ".. .2 .2", ".1 .2 .2"),
    (f"space_out({THINGS}, down, 1)", "12 1.", "1.. 1.2"),
    (f"space_out({THINGS}, right, 0)", "11 2.", "11 .2"),
    (walked("halting", "right"), "1..2.", ".11.."),
    (walked("crossing_dyed", "right"), "1.2.", ".122"),
    (walked("rebounding", "down_right"), "1... .... 2222", "..1. .1.. ...."),
    (walked("veering_left", "right"), "... 1.2 ...", ".1. .1. ..."),
    (walked("forking", "right"), "... 1.2 ...", ".1. .1. .1."),
    (walked("dodging_right", "right"), "1.2. ....", ".1.. .111"),
    (walked("halting", "(0, 0)"), ".11..2", "1..11."),
    (
        on_blank(f"roam({A}, unite(obstacle({F}, forking), obstacle(keep(input, green), arriving)), right)"),
        "... 1.2 ... .3.",
        "... .1. .1. ...",
    ),
]


@pytest.mark.parametrize(("program", "source", "result"), EXAMPLES, ids=[example[0] for example in EXAMPLES])
def test_example(program, source, result):
    assert run(program, source) == result


def test_every_primitive_has_an_example():
    used = set(re.findall(r"\w+", " ".join(example[0] for example in EXAMPLES)))
    used |= {UNDO[view].name for view in used & set(UNDO)}
    assert {name for name, one in PRIMITIVES.items() if not one.custom} - used == set()


def sweep(*arguments):
    script, root = Path(__file__).with_name("sweep.py"), Path(__file__).parents[2]
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": str(root)}
    return subprocess.run([sys.executable, script, *arguments], env=environment, capture_output=True, text=True)


def test_no_primitive_or_search_leaves_its_arrays():
    done = sweep()
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("swept")


def test_the_sweep_catches_an_overrun():
    assert sweep("overrun").stderr.strip() == "overrun in overrun"
