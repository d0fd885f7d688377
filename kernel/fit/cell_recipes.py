"""What cell rules may look at, and take colours from."""

from kernel.bank.recipes import Cookbook
from kernel.dsl.types import COLOUR
from kernel.fit.problem import VARIABLES

LEVELS = (
    ("NEAR_IMAGE", "NEAR_MASK", "NEAR_FIELD"),
    ("IMAGE", "MASK", "FIELD"),
    ("FAR_IMAGE", "FAR_MASK", "FAR_FIELD"),
)
"""The pools that each level of effort adds."""
TIED = ("TIED_IMAGE", "TIED_MASK", "TIED_FIELD")

CELLS = Cookbook(
    VARIABLES | {"COLOUR": COLOUR},
    """
SIDE 4:
    <up down left right>
KEY_COLOUR 12:
    COLOUR
    colour_of(figure, <main rare>)
HUE 8:
    keep(figure, KEY_COLOUR)
SUBJECT 9:
    figure
    HUE
WHOLE 10:
    grid
    SUBJECT
SOLID 4:
    objects(figure, LINK)
GROUND 1:
    objects(keep(grid, background), sides)
PANELS 1:
    panels(grid, colour_of(grid, lattice))
LAYERS 6:
    SOLID
    split_colors(figure)
    GROUND
TINT 8:
    colour_of(figure, <main rare second corner centre>)
    colour_of(grid, <main corner centre lattice rim>)
    background
MENDED 14:
    repair(strip(grid, KEY_COLOUR), anyhow)

NEAR_IMAGE 200:
    figure
    wash(grid, TINT)
    shift(grid, DIRECTION)
    seen(figure, DIRECTION)
    turn(grid, TURN)
    connect(figure, AXES)
    beams(figure, <vertical horizontal straight diagonal>)
    grow(figure, <straight around diagonal>)
    line_colour(figure, <vertical horizontal straight>)
    line_colour(grid, <vertical horizontal straight>)
    gravity(figure, SIDE)
    surround(grid)
    majority(grid)
    nearest_colour(figure)
    flood(figure, invert(figure))
    negative(figure)
    MENDED
    place(grid, map(SOLID, box))
    place(grid, map(split_colors(figure), box))
    unfold(figure, <both_ways eightfold>)
NEAR_MASK 200:
    enclosed(SUBJECT)
    box(SUBJECT)
    grow(HUE, <straight around>)
    beams(HUE, <vertical horizontal straight diagonal>)
    between(SUBJECT, <vertical horizontal straight>)
    keep(grid, colour_of(figure, <main rare>))
    blocks(grid, <2 3>)
    interior(grid, <straight around>)
NEAR_FIELD 100:
    coordinate(grid, SIDE)
    modulo(coordinate(grid, <up left up_left>), <2 3>)
    depth(grid, around)
    colour_rank(grid)
    neighbours(figure, <straight around>)
    like_neighbours(grid, <straight around vertical horizontal>)
    line_count(figure, <vertical horizontal>)
    distance(figure, around)
    chart(LAYERS, <area colour_count gaps holes>)
    chart_rank(LAYERS, area, <most least>)
    chart_twins(SOLID, shape)

CHOSEN 24:
    pick(SOLID, <area colour_count minority>, <most least>)
    pick(SOLID, <shape hue>, rarest)
    pick(PANELS, <minority colour_count>, <most least>)
    bottom(rectangles(figure))
    bottom(rectangles(keep(grid, background)))
IMAGE 600:
    unfold(figure, GROUP)
    symmetrise(SUBJECT, <left_right top_bottom both_ways fourfold eightfold>)
    repair(strip(grid, KEY_COLOUR), <periodic isometric>)
    repair(cut(cut(grid, crop(figure)), grid), periodic)
    denoise(grid, <periodic isometric>)
    move(grid, stretch(SIDE, 2))
    roll(grid, SIDE)
    line_colour(figure, <falling rising>)
    nearest_colour(strip(figure, KEY_COLOUR))
    flood(strip(figure, KEY_COLOUR), keep(grid, KEY_COLOUR))
    flood(strip(figure, KEY_COLOUR), invert(figure))
    connect(strip(figure, KEY_COLOUR), <straight around>)
    seen(strip(figure, KEY_COLOUR), SIDE)
    settle(HUE, without(figure, HUE), SIDE)
    drop(SOLID, figure, SIDE)
    place(grid, map(SOLID, recolour(colour_of(it, <main rare>))))
    place(grid, map(SOLID, wash(colour_of(it, <main rare>))))
    place(grid, map(SOLID, negative))
    place(grid, map(SOLID, turn(<flip_x flip_y half_turn>)))
    place(grid, map(PANELS, wash(colour_of(strip(it, background), <main rare>))))
    place(grid, map(PANELS, move(pile(map(peers(it), strip(background)), any), position(it))))
    wash(grid, colour_of(CHOSEN, <main rare>))
    adapt(crop(figure), size(grid), <tiled mirrored scaled>)
    cut(input, grid)
MASK 600:
    shift(HUE, DIRECTION)
    seen(HUE, DIRECTION)
    grow(HUE, <diagonal vertical horizontal>)
    between(SUBJECT, <diagonal around>)
    flood(HUE, invert(figure))
    flood(HUE, recolour(figure, blue))
    place(grid, map(objects(HUE, corners), box))
    place(grid, map(clusters(SUBJECT, <2 3>), box))
    place(grid, rectangles(SUBJECT))
    blocks(invert(HUE), <2 3>)
    CHOSEN
    box(CHOSEN)
    trim(box(SUBJECT), <1 -1>)
    peak(line_count(SUBJECT, <vertical horizontal>))
    peak(run_length(grid, straight))
    path(HUE, invert(figure))
FIELD 400:
    coordinate(grid, <up_left up_right down_left>)
    modulo(coordinate(grid, <down right up_right>), <2 3>)
    neighbours(HUE, <straight around>)
    neighbours(figure, <vertical horizontal diagonal>)
    line_count(HUE, <vertical horizontal>)
    line_count(invert(figure), <vertical horizontal straight>)
    run_length(grid, <vertical horizontal straight>)
    distance(SUBJECT, <straight around>)
    modulo(distance(SUBJECT, <around straight>), 2)
    depth(SUBJECT, around)
    reach(figure, SIDE)
    modulo(reach(figure, SIDE), 2)
    modulo(place(grid, map(SOLID, coordinate(<up left up_left>))), 2)
    chart(LAYERS, <height width slenderness symmetry length minority>)
    modulo(chart(LAYERS, <area height width>), 2)
    chart_rank(LAYERS, <height width row column minority box_area>, <most least>)
    chart_twins(SOLID, <hue pattern form area>)
    chart(PANELS, <minority colour_count>)
    chart_rank(PANELS, <minority row column>, <most least>)
    uniform(grid, count(LAYERS))
    uniform(grid, measure(figure, <area colour_count symmetry>))

SHIFTED 40:
    shift(SUBJECT, SIDE)
CENTRE 4:
    cut(centred([[1]], crop(SUBJECT)), grid)
RULER 24:
    coordinate(grid, <up left up_left up_right>)
    depth(grid, around)
    distance(CENTRE, <around straight>)
    distance(HUE, around)
QUANTITY 12:
    count(SOLID)
    measure(SUBJECT, area)
    measure(crop(SUBJECT), <height width>)
FAR_IMAGE 900:
    ripple(figure, RULER)
    spread(figure, RULER)
    spread(strip(figure, colour_of(figure, main)), chart(SOLID, <shape form area>))
    spread(strip(figure, colour_of(grid, lattice)), chart(PANELS, <row column>))
    spread(figure, modulo(coordinate(grid, <up left up_left up_right>), <2 3>))
    rhythm(figure, <vertical horizontal straight diagonal>)
    rhythm(beams(figure, <vertical horizontal>), straight)
    attract(without(figure, HUE), HUE)
    attract(HUE, without(figure, HUE))
    stamp(CHOSEN, PANELS)
    spread(surround(figure), figure)
    spread(differ(shift(figure, SIDE), grid), figure)
    flood(differ(seen(figure, SIDE), grid), figure)
    move(grid, stride(DIRECTION, size(bottom(PANELS)), 1))
    majority(strip(grid, KEY_COLOUR))
    move(grid, stretch(DIRECTION, <2 3>))
    reflect(figure, crop(HUE), TURN)
    kaleidoscope(figure, crop(HUE), GROUP)
    beside(crop(SUBJECT), SIDE)
    nearest_colour(connect(figure, straight))
    beams(strip(figure, KEY_COLOUR), <vertical horizontal straight diagonal>)
    line_colour(strip(figure, KEY_COLOUR), <vertical horizontal straight>)
    repair(strip(figure, KEY_COLOUR), <periodic isometric>)
    stamp(CHOSEN, objects(SUBJECT, corners))
    adapt(CHOSEN, size(grid), <tiled scaled>)
    find(invert(figure), CHOSEN, <rigid turning>)
    find(SUBJECT, CHOSEN, <rigid turning>)
    matches(figure, CHOSEN, keep(CHOSEN, colour_of(CHOSEN, <main rare>)), <rigid turning turning_scaling>)
FAR_MASK 900:
    seen(beams(HUE, horizontal), <up down>)
    seen(beams(HUE, vertical), <left right>)
    flood(beams(HUE, <vertical horizontal straight>), figure)
    flood(box(HUE), figure)
    enclosed(grow(SUBJECT, around))
    enclosed(connect(SUBJECT, <straight around>))
    grow(enclosed(SUBJECT), around)
    grow(between(SUBJECT, straight), around)
    grow(beams(HUE, straight), around)
    beams(CHOSEN, <vertical horizontal straight diagonal>)
    beams(cut(CHOSEN, grid), <vertical horizontal straight diagonal>)
    beams(SHIFTED, <vertical horizontal>)
    grow(CHOSEN, around)
    grow(blocks(grid, <2 3>), straight)
FAR_FIELD 500:
    versus(reach(figure, up), reach(figure, down))
    versus(reach(figure, left), reach(figure, right))
    versus(run_length(grid, vertical), run_length(grid, horizontal))
    versus(coordinate(grid, up), coordinate(grid, <down left right>))
    versus(coordinate(grid, left), coordinate(grid, right))
    versus(coordinate(grid, SIDE), uniform(grid, QUANTITY))
    versus(distance(HUE, around), distance(without(figure, HUE), around))
    modulo(distance(beams(HUE, <vertical horizontal>), straight), <2 3>)
    modulo(chart_rank(SOLID, <row column>, <most least>), <2 3>)
    nearest_colour(cut(chart_rank(SOLID, area, <most least>), grid))
    reach(HUE, DIRECTION)
    modulo(distance(SUBJECT, <around straight>), <3 4>)
    modulo(coordinate(grid, <up left up_left up_right>), <4 5 6>)
    chart(objects(invert(HUE), sides), <area gaps slenderness>)
    chart_rank(objects(HUE, <sides corners>), area, <most least>)
    chart_rank(objects(invert(HUE), sides), area, <most least>)
    chart(SOLID, <shape form pattern>)
    place(grid, map(SOLID, coordinate(SIDE)))
    place(grid, map(PANELS, coordinate(<up left>)))
    uniform(grid, count(objects(HUE, corners)))
    uniform(grid, measure(HUE, area))

TIED_IMAGE 200:
    figure
    shift(grid, DIRECTION)
    seen(figure, DIRECTION)
    move(grid, stretch(<up down up_left down_right>, 2))
    turn(grid, flip_y)
    line_colour(figure, <vertical horizontal>)
    seen(strip(figure, KEY_COLOUR), <up down>)
    settle(strip(figure, KEY_COLOUR), keep(figure, KEY_COLOUR), up)
TIED_MASK 200:
    seen(HUE, DIRECTION)
    enclosed(SUBJECT)
    box(HUE)
    grow(HUE, around)
    between(HUE, <vertical straight diagonal>)
    beams(HUE, <vertical horizontal straight diagonal>)
    seen(blocks(figure, 2), <up up_left left>)
    seen(only(figure, shift(figure, <up down up_left>)), <up up_left>)
    place(grid, map(SOLID, box))
TIED_FIELD 100:
    coordinate(grid, <up down left>)
    reach(figure, <up down left up_left>)
    neighbours(SUBJECT, around)
    run_length(grid, <vertical horizontal>)
    line_count(figure, <vertical horizontal>)
""",
)
