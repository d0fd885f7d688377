"""What object rules may look at and do. `it` is the object; the pools are made once for each segmentation."""

from kernel.bank.recipes import Cookbook
from kernel.dsl.types import COLOUR, IMAGE
from kernel.fit.problem import VARIABLES

ACTION_LEVELS = ("ACTION", "FURTHER_ACTION", "FAR_ACTION")
"""The pools that each level of effort adds."""

SEGMENTATIONS = Cookbook(
    VARIABLES | {"COLOUR": COLOUR},
    """
PLAIN 3:
    objects(figure, <corners mixed_corners sides>)
FURTHER 11:
    reject(objects(figure, sides), area, least)
    split_colors(figure)
    objects(figure, mixed_sides)
    panels(grid, colour_of(grid, lattice))
    objects(keep(grid, background), sides)
    clusters(figure, 2)
    dots(figure)
    rectangles(figure)
    objects(strip(figure, colour_of(figure, main)), mixed_corners)
    objects(strip(grid, colour_of(figure, main)), mixed_sides)
    map(panels(grid, background), cut(figure, it))
""",
)

OBJECTS = Cookbook(
    VARIABLES | {"COLOUR": COLOUR, "it": IMAGE},
    """
SIDE 4:
    <up down left right>
PLACE 2:
    <row column>
SERIES 3:
    <row column box_area>
SELF 3:
    it
    figure
    cut(grid, it)
OTHERS 1:
    peers(it)
HUE 5:
    keep(figure, COLOUR)
    keep(figure, colour_of(figure, <main rare>))
MARK 1:
    crop(keep(it, colour_of(it, rare)))
BODY 1:
    crop(keep(it, colour_of(it, main)))
EXEMPLAR 10:
    pick(OTHERS, <area colour_count>, most)
    pick(objects(figure, mixed_corners), <area colour_count>, most)
    nearest(it, filter(OTHERS, colour_count, most), <other sharing_colour>)
    nearest(it, reject(OTHERS, area, least), sharing_colour)
    twin(it, reject(OTHERS, colour_count, least), <shape form>)
PARTNER 24:
    nearest(it, OTHERS, <other touching containing contained in_line larger other_colour sharing_colour>)
    twin(it, OTHERS, <shape form area>)
    nearest(it, reject(OTHERS, area, least), <in_line sharing_colour>)
    nearest(it, having(OTHERS, COLOUR), other)
    crop(HUE)
    pick(OTHERS, area, <most least>)
    pick(OTHERS, <hue shape>, rarest)
    twin(it, reject(OTHERS, hue, commonest), <shape form area>)
    nearest(it, reject(OTHERS, hue, commonest), <other in_row in_column>)
    twin(it, objects(enclosed(figure), sides), <shape form>)
NEAR 6:
    nearest(it, OTHERS, <other in_line larger sharing_colour>)
    pick(OTHERS, area, most)
    nearest(it, reject(OTHERS, area, least), <in_line sharing_colour>)
RANKED 8:
    layer(sort(OTHERS, area, ORDER), rank(measure(it, PLACE), peers(measure(it, PLACE)), least))
    layer(sort(OTHERS, PLACE, ORDER), rank(measure(it, area), peers(measure(it, area)), least))
SEQUEL 8:
    layer(sort(OTHERS, SERIES, descending), rank(measure(it, SERIES), peers(measure(it, SERIES)), least))
    layer(sort(OTHERS, SERIES, ascending), plus(rank(measure(it, SERIES), peers(measure(it, SERIES)), least), <1 -1>))

INK 48:
    colour_of(RANKED, main)
    colour_of(SEQUEL, main)
    colour_of(twin(it, OTHERS, <holes height width minority>), main)
    colour_of(it, <main rare>)
    colour_of(PARTNER, <main rare>)
    colour_of(EXEMPLAR, <main rare>)
    colour_of(figure, <main rare>)
    colour_of(cut(strip(figure, colour_of(it, main)), pad(it, 1)), main)
    colour_of(strip(nearest(it, reject(OTHERS, colour_count, least), sharing_colour), colour_of(it, main)), main)
    background
AMOUNT 30:
    measure(it, <area height width colour_count minority holes gaps symmetry slenderness length patches>)
    count_colour(it, COLOUR)
    measure(strip(cut(figure, it), colour_of(it, main)), <area patches>)
    margin(it, grid)
    count_related(it, OTHERS, <touching contained containing in_line>)
NUMBER 300:
    AMOUNT
    rank(AMOUNT, peers(AMOUNT), <most least>)
    occurrences(AMOUNT, peers(AMOUNT))
    occurrences(measure(it, MEASURE), peers(measure(it, MEASURE)))
    rank(measure(it, MEASURE), peers(measure(it, MEASURE)), <most least commonest>)
    odd(measure(it, <area height width row column>))
    odd(rank(measure(it, PLACE), peers(measure(it, PLACE)), <most least>))
    equals(colour_of(it, main), INK)
    equals(measure(it, shape), measure(PARTNER, shape))
    measure(differ(it, turn(it, <flip_x flip_y>)), area)
    relates(it, PARTNER, <touching in_line containing>)
    count_related(it, having(OTHERS, COLOUR), <touching contained in_line>)
    exceeds(measure(it, PLACE), measure(crop(HUE), PLACE))
    exceeds(measure(it, area), measure(NEAR, area))
    measure(NEAR, <area colour_count>)
TINT 20:
    colour_of(it, <main rare centre>)
    colour_of(NEAR, main)
    colour_of(nearest(it, OTHERS, <touching containing contained>), main)

COURSE 24:
    heading(it, CUE)
    veer(heading(it, CUE), half_turn)
    toward(it, NEAR)
    toward(NEAR, it)
    outward(it, grid)
    veer(outward(it, grid), half_turn)
    toward(it, crop(HUE))
BEARING 5:
    upright(heading(it, CUE))
    upright(toward(it, NEAR))
    upright(outward(it, grid))
AIM 32:
    DIRECTION
    COURSE
OFFSET 300:
    AIM
    stretch(SIDE, <2 3 4>)
    stride(AIM, size(it), <0 1>)
    slide(it, figure, AIM)
    slide(it, clear(grid), SIDE)
    align(it, PARTNER, ANCHOR)
    stretch(SIDE, measure(it, <area colour_count>))
FURTHER_OFFSET 200:
    stretch(COURSE, <2 3>)
    stretch(AIM, measure(it, <minority length>))
    stretch(SIDE, count_colour(figure, COLOUR))
    slide(it, HUE, SIDE)
    slide(it, clear(grid), COURSE)
    align(MARK, NEAR, centres)
    align(it, RANKED, <top_lefts lefts tops>)
    align(MARK, grid, centres)
    align(crop(HUE), crop(HUE2), <centres top_lefts>)
DOT 2:
    centred([[1]], it)
    centred([[1]], unite(it, nearest(it, OTHERS, in_line)))
HALO 40:
    it
    box(it)
    enclosed(it)
    invert(it)
    MARK
    BODY
    negative(it)
    outline(it, <around straight diagonal>)
    outline(box(it), around)
    trim(box(it), <1 2 -2>)
    edge(box(it), around)
    edge(it, around)
    interior(it, around)
    centred([[1]], it)
    wash(pad(it, measure(it, <area width colour_count minority>)), blue)
ACTION 2000:
    HALO
    move(it, OFFSET)
    reflect(it, it, TURN)
    reflect(BODY, MARK, <flip_x flip_y half_turn>)
    reflect(it, NEAR, <flip_x flip_y half_turn>)
    beside(it, AIM)
    beside(BODY, COURSE)
    unfold(it, <both_ways eightfold>)
    symmetrise(it, <both_ways fourfold>)
    ray(it, figure, AIM, <passing stopping>)
    ray(MARK, figure, COURSE, passing)
    star(it, figure, <vertical horizontal straight diagonal around>, <passing stopping>)
    star(centred([[1]], it), figure, <vertical horizontal straight diagonal>, passing)
    star(MARK, figure, <straight diagonal>, passing)
    trail(it, grid, AIM)
    bridge(it, PARTNER)
    box(unite(it, NEAR))
    centred(PARTNER, it)
    centred(EXEMPLAR, it)
    centred(it, unite(it, NEAR))
    move(EXEMPLAR, align(EXEMPLAR, it, top_lefts))
    complete(it, EXEMPLAR, FREEDOM)
FURTHER_ACTION 2000:
    ray(it, figure, AIM, <bouncing turning_left turning_right>)
    ray(centred([[1]], it), figure, AIM, passing)
    ray(box(it), figure, COURSE, passing)
    ray(invert(it), figure, AIM, <passing stopping>)
    trail(it, grid, stride(AIM, size(it), <0 1>))
    trail(NEAR, grid, stride(toward(NEAR, it), size(NEAR), <0 1>))
    trail(it, grid, align(NEAR, it, top_lefts))
    trail(unite(it, NEAR), grid, stretch(align(NEAR, it, top_lefts), 2))
    move(NEAR, stride(toward(NEAR, it), size(NEAR), <0 1>))
    beside(NEAR, toward(NEAR, it))
    reflect(NEAR, it, <flip_x flip_y half_turn>)
    elbow(it, NEAR, <vertical horizontal diagonal>)
    elbow(it, crop(HUE), <vertical horizontal diagonal>)
    trim(bridge(pad(it, 1), pad(NEAR, 1)), 1)
    bridge(trim(it, 1), NEAR)
    fitted(PARTNER, it, <scaled tiled stretched>)
    fitted(EXEMPLAR, it, <scaled tiled stretched>)
    centred(turn(EXEMPLAR, <flip_x flip_y>), it)
    centred(scale(it, <2 3>), it)
    kaleidoscope(it, MARK, GROUP)
    kaleidoscope(it, BODY, GROUP)
    symmetrise(it, GROUP)
    repair(strip(it, COLOUR), anyhow)
    denoise(it, anyhow)
    gravity(it, SIDE)
    trail(BODY, grid, stride(COURSE, size(BODY), <0 1>))
    repair(cut(it, grid), periodic)
    move(it, stride(toward(NEAR, it), size(NEAR), <0 1>))
    connect(it, straight)
    beams(strip(it, colour_of(it, main)), <vertical horizontal straight diagonal>)
    move(it, FURTHER_OFFSET)
    matches(without(figure, it), it, strip(it, colour_of(it, main)), <rigid turning turning_scaling>)
    matches(without(figure, it), it, keep(it, colour_of(it, main)), <rigid turning>)
    reflect(it, NEAR, mirroring(toward(it, NEAR)))
    reflect(NEAR, it, mirroring(toward(it, NEAR)))
    reflect(BODY, MARK, mirroring(heading(it, mark)))
    reflect(it, part(NEAR, COURSE, (1, 1)), mirroring(COURSE))
    beside(it, heading(NEAR, <mass mark>))
    cut(star(it, figure, <straight diagonal around>, passing), pad(it, measure(it, <length area>)))
    cut(star(MARK, figure, <straight diagonal>, passing), pad(it, <1 2>))
    DOT
    grow(DOT, <straight around>)
    fitted(it, part(grid, COURSE, size(it)), padded)
    fitted(it, grid, <scaled tiled centred>)
    fitted(it, NEAR, <scaled tiled centred>)
    spread(it, depth(box(it), around))
    attract(it, NEAR)
PIECE 10:
    it
    crop(keep(it, COLOUR))
    MARK
    BODY
    box(it)
    DOT
    invert(it)
    outline(it, around)
GUEST 10:
    NEAR
    EXEMPLAR
    crop(HUE)
STEP 60:
    stride(AIM, size(it), <0 1 -1>)
    stretch(AIM, <2 3>)
FAR_ACTION 9000:
    ray(PIECE, figure, AIM, <passing stopping>)
    ray(it, HUE, AIM, <stopping bouncing>)
    star(PIECE, HUE, <straight diagonal>, stopping)
    star(PIECE, figure, <vertical horizontal straight diagonal>, <passing stopping bouncing>)
    trail(PIECE, grid, STEP)
    trail(GUEST, grid, align(GUEST, it, ANCHOR))
    move(PIECE, STEP)
    move(it, align(PIECE, grid, centres))
    move(it, align(PIECE, GUEST, <centres contact>))
    move(GUEST, align(crop(keep(GUEST, colour_of(it, <main rare>))), it, <centres top_lefts>))
    move(box(it), stride(COURSE, size(it), <0 1>))
    trim(box(it), minus(0, AMOUNT))
    cut(ray(it, figure, AIM, passing), pad(it, <2 3>))
    cut(ray(PIECE, figure, COURSE, passing), pad(it, measure(it, <area length minority>)))
    grow(ray(PIECE, figure, COURSE, passing), around)
    move(GUEST, slide(GUEST, figure, toward(GUEST, it)))
    complete(it, turn(EXEMPLAR, <flip_x flip_y>), rigid)
    move(PIECE, slide(PIECE, figure, AIM))
    move(GUEST, align(GUEST, PIECE, ANCHOR))
    move(centred(GUEST, it), stride(AIM, size(GUEST), <0 1>))
    centred(turn(GUEST, TURN), it)
    centred(turn(GUEST, upright(COURSE)), it)
    centred(negative(GUEST), it)
    centred(scale(GUEST, measure(it, <width area>)), it)
    fitted(GUEST, trim(it, 1), FIT)
    fitted(it, GUEST, FIT)
    reflect(PIECE, GUEST, TURN)
    kaleidoscope(it, GUEST, GROUP)
    bridge(PIECE, PARTNER)
    elbow(it, PARTNER, <vertical horizontal diagonal>)
    edge(box(unite(it, PARTNER)), around)
    box(unite(it, PARTNER))
    complete(it, PARTNER, FREEDOM)
    find(invert(figure), it, <rigid turning>)
    find(HUE, it, <rigid turning>)
    part(box(it), AIM, size(MARK))
    only(it, half(it, AIM))
    shift(it, AIM)
    roll(it, AIM)
    gravity(it, COURSE)
    rhythm(cut(it, grid), <straight diagonal>)
    flood(it, invert(figure))

CUTTING 60:
    it
    cut(grid, it)
    cut(grid, trim(it, <1 -1>))
    turn(cut(grid, it), TURN)
    crop(strip(cut(grid, it), colour_of(it, main)))
    compress(it)
    scale(it, <2 3>)
    plain((1, 1), colour_of(it, <main rare>))
""",
)
