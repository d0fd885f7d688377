"""Whole images: what a canvas is cut from, what gives its size, and the stages that enumeration chains."""

from kernel.bank.recipes import Cookbook
from kernel.dsl.types import COLOUR, IMAGE, LAYERS, NUMBER, SIZE
from kernel.fit.problem import VARIABLES

IMAGES = Cookbook(
    VARIABLES | {"COLOUR": COLOUR, "image": IMAGE, "layers": LAYERS},
    """
SIDE 4:
    <up down left right>
KEY_COLOUR 12:
    COLOUR
    colour_of(figure, <main rare second>)
HUE 9:
    keep(figure, KEY_COLOUR)
SOLID 6:
    objects(figure, LINK)
    split_colors(figure)
PANELS 8:
    panels(grid, colour_of(grid, lattice))
    panels(grid, background)
    squares(grid)
    divide(grid, 1, <2 3>)
    divide(grid, <2 3>, 1)
    divide(grid, 2, 2)
    divide(grid, 3, 3)
LAYERS 16:
    objects(strip(grid, colour_of(figure, main)), mixed_sides)
    clusters(figure, 2)
    SOLID
    PANELS
    rectangles(figure)
CHOSEN 40:
    pick(LAYERS, <area minority colour_count box_area symmetry>, <most least>)
    pick(LAYERS, <shape pattern hue>, <rarest commonest>)
    top(LAYERS)
    bottom(LAYERS)
BOX 60:
    crop(figure)
    crop(HUE)
    crop(strip(figure, KEY_COLOUR))
    CHOSEN
BARE 12:
    map(PANELS, strip(background))
    map(SOLID, at_origin)
SEED 400:
    grid
    figure
    HUE
    BOX
    cut(grid, BOX)
    cut(grid, trim(BOX, 1))
    cut(grid, crop(grow(crop(HUE), <vertical horizontal>)))
    repair(strip(grid, KEY_COLOUR), anyhow)
    mosaic(map(PANELS, strip(background)))
    squeeze(strip(figure, KEY_COLOUR))
    layer(PANELS, <0 1 2 3 4>)
    half(grid, DIRECTION)
    pile(BARE, BLEND)
    pile(reverse(BARE), any)
    mosaic(LAYERS)
    pack(SOLID)
    jigsaw(SOLID)
    compress(grid)
    compress(crop(figure))
    unscale(crop(figure))
    squeeze(figure)
    motif(grid)
    bars(filter(SOLID, area, most), area)
    swatch(distinct(SOLID, hue))
    swatch(sort(SOLID, area, descending))
    bars(sort(SOLID, area, descending), area)
    pile(sort(SOLID, box_area, descending), any)
    line_up(sort(SOLID, <area row column>, ORDER), <down right>)
    drop_lines(grid, colour_of(grid, lattice))
    turn(grid, TURN)
    turn(crop(figure), TURN)
    cut(repair(strip(grid, KEY_COLOUR), anyhow), crop(keep(grid, KEY_COLOUR)))
    product(figure, figure)
    product(invert(figure), grid)
    product(HUE, grid)
    product(crop(figure), crop(figure))
    product(figure, invert(figure))
SMALL 16:
    crop(figure)
    grid
    crop(HUE)
    pick(SOLID, area, <most least>)
    unscale(crop(figure))
    squeeze(strip(figure, colour_of(figure, main)))
    pick(SOLID, colour_count, most)
    top(PANELS)
    bottom(PANELS)
AMOUNT 90:
    measure(grid, <height width>)
    measure(crop(figure), <height width area colour_count length>)
    measure(grid, colour_count)
    count_colour(grid, KEY_COLOUR)
    count(LAYERS)
    count(objects(HUE, corners))
    count(objects(blocks(HUE, 2), sides))
    count(objects(invert(figure), sides))
    count(filter(SOLID, <shape hue>, commonest))
    measure(SMALL, <height width area>)
    measure(mosaic(PANELS), <height width>)
TINT 30:
    colour_of(figure, <main rare second centre corner>)
    colour_of(grid, <main lattice>)
    colour_of(CHOSEN, <main rare>)
    colour_of(swatch(filter(SOLID, hue, <commonest rarest>)), main)

STAGE 0:
    turn(image, TURN)
    crop(image)
    cut(grid, image)
    only(grid, image)
    without(figure, image)
    strip(image, KEY_COLOUR)
    keep(image, COLOUR)
    invert(image)
    negative(image)
    trim(image, <1 -1>)
    half(image, SIDE)
    mirror(image, <down right up left down_right up_left>)
    scale(image, <2 3>)
    tile(image, 2)
    compress(image)
    squeeze(image)
    motif(image)
    unscale(image)
    box(image)
    solid(image)
    enclosed(image)
    outline(image, <around straight>)
    interior(image, around)
    connect(image, <straight diagonal>)
    gravity(image, SIDE)
    majority(image)
    blocks(image, 2)
    unfold(image, <both_ways eightfold>)
    move(image, SIDE)
    roll(image, SIDE)
    beside(image, SIDE)
    adapt(image, size(grid), <padded tiled mirrored scaled>)
    product(image, SMALL)
    product(SMALL, image)
    fitted(image, SMALL, <scaled centred>)
    objects(image, <sides mixed_corners>)
    split_colors(image)
    rows(image)
    columns(image)
    pick(layers, <area minority colour_count>, <most least>)
    pick(layers, <shape pattern>, <rarest commonest>)
    filter(layers, area, <most least>)
    reject(layers, area, <most least>)
    sort(layers, <area column row>, ORDER)
    distinct(layers, <pattern hue>)
    top(layers)
    bottom(layers)
    union(layers)
    pile(layers, <any every voted>)
    line_up(layers, <down right>)
    mosaic(layers)
    pack(layers)
    swatch(layers)
    bars(layers, area)
""",
)

SIZED = Cookbook(
    VARIABLES
    | {
        "SIZE": SIZE,
        "SMALL": IMAGE,
        "BOX": IMAGE,
        "FOUND": IMAGE,
        "PANELS": LAYERS,
        "TINT": COLOUR,
        "COLOUR": COLOUR,
        "AMOUNT": NUMBER,
    },
    """
CANVAS 600:
    adapt(SMALL, SIZE, FIT)
    adapt(BOX, SIZE, <tiled scaled>)
    plain(SIZE, background)
    plain(SIZE, TINT)
    pool(SMALL, SIZE)
    pool(figure, SIZE)
    mosaic(map(PANELS, wash(colour_of(it, <rare centre>))))
    part(grid, DIRECTION, SIZE)
    part(crop(figure), DIRECTION, SIZE)
    repair(adapt(grid, SIZE, padded), periodic)
    pile(map(tiles(grid, SIZE), strip(background)), BLEND)
    layer(tiles(grid, SIZE), <0 1 2 3 4>)
    pick(tiles(grid, SIZE), <pattern shape minority colour_count symmetry>, STANDING)
    adapt(turn(grid, TURN), SIZE, <tiled mirrored>)
    tally(COLOUR, AMOUNT, SIZE)
RESIZED 10000:
    adapt(FOUND, SIZE, <scaled tiled padded>)
    pool(FOUND, SIZE)
FIELD 100:
    uniform(plain(SIZE, black), AMOUNT)
    mosaic(map(PANELS, uniform(measure(it, <minority colour_count>))))
    versus(coordinate(plain(SIZE, black), <up left down>), uniform(plain(SIZE, black), AMOUNT))
""",
)
