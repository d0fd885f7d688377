"""How one object stands to another."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, NEIGHBOURS, NONE, Step, cell, nothing, sign
from kernel.dsl.primitives.geometry import doubled_centre
from kernel.dsl.primitives.measures import Measure, measure
from kernel.dsl.registry import lenient_primitive, primitive
from kernel.dsl.store import member
from kernel.dsl.types import Direction, Image, Layers, Number, Truth, Vector
from kernel.jit import lean_helper


class Relation(IntEnum):
    OTHER = 0
    TOUCHING = 1
    CONTAINING = 2
    CONTAINED = 3
    IN_LINE = 4
    IN_ROW = 5
    IN_COLUMN = 6
    LARGER = 7
    OTHER_COLOUR = 8
    SHARING_COLOUR = 9


class Anchor(IntEnum):
    CENTRES = 0
    TOP_LEFTS = 1
    TOPS = 2
    BOTTOMS = 3
    LEFTS = 4
    RIGHTS = 5
    CONTACT = 6
    IN_STEP = 7


@lean_helper
def gaps(image: Image, other: Image) -> Step:
    """On each axis, the signed step from the box of `image` to the near side of `other`; 0 where they overlap."""
    below, above = other.y - image.y - image.cells.shape[0] + 1, image.y - other.y - other.cells.shape[0] + 1
    right, left = other.x - image.x - image.cells.shape[1] + 1, image.x - other.x - other.cells.shape[1] + 1
    return Step(max(below, 0) - max(above, 0), max(right, 0) - max(left, 0))


@lean_helper
def _contains(outer: Image, inner: Image) -> bool:
    y, x = inner.y - outer.y, inner.x - outer.x
    fits = y + inner.cells.shape[0] <= outer.cells.shape[0] and x + inner.cells.shape[1] <= outer.cells.shape[1]
    return y >= 0 and x >= 0 and fits


@lean_helper
def _touches(image: Image, other: Image) -> bool:
    for i in range(image.cells.shape[0]):
        for j in range(image.cells.shape[1]):
            for k in range(8 if image.cells[i, j] != CLEAR else 0):
                y, x = image.y + i + NEIGHBOURS[k][0] - other.y, image.x + j + NEIGHBOURS[k][1] - other.x
                if cell(other.cells, y, x) != CLEAR:
                    return True
    return False


@lean_helper
def _is(image: Image, other: Image) -> bool:
    return image.y == other.y and image.x == other.x and image.cells.shape == other.cells.shape


@primitive
def relates(image: Image, other: Image, relation: Relation) -> Truth:
    """Whether `other` stands in `relation` to `image`. No object relates to itself."""
    gap = gaps(image, other)
    if _is(image, other):
        return 0
    if relation == Relation.TOUCHING:
        return int(abs(gap.y) < 2 and abs(gap.x) < 2 and _touches(image, other))
    if relation == Relation.CONTAINING or relation == Relation.CONTAINED:
        return int(_contains(other, image) if relation == Relation.CONTAINING else _contains(image, other))
    if relation == Relation.IN_LINE or relation == Relation.IN_ROW or relation == Relation.IN_COLUMN:
        return int((gap.y == 0 and relation != Relation.IN_COLUMN) or (gap.x == 0 and relation != Relation.IN_ROW))
    if relation == Relation.OTHER:
        return 1
    what = Measure.AREA.value if relation == Relation.LARGER else Measure.COLOUR_SET.value
    own, theirs = measure(image, what), measure(other, what)  # type: ignore[arg-type]
    if relation == Relation.LARGER:
        return int(theirs > own)
    return int((own & theirs != 0) == (relation == Relation.SHARING_COLOUR))


@lean_helper
def _remoteness(image: Image, other: Image) -> int:
    """The gap between two boxes, then the distance of their centres."""
    gap, own, theirs = gaps(image, other), doubled_centre(image), doubled_centre(other)
    return 1024 * (abs(gap.y) + abs(gap.x)) + abs(own.y - theirs.y) + abs(own.x - theirs.x)


@primitive
def nearest(image: Image, among: Layers, relation: Relation) -> Image:
    """The nearest layer that stands in `relation` to `image`."""
    best, least = -1, 1 << 30
    for index in range(among.length):
        other = member(among, index)
        remoteness = other.cells.size if relation == Relation.CONTAINING else _remoteness(image, other)
        if remoteness < least and relates(image, other, relation):
            best, least = index, remoteness
    return member(among, best) if best >= 0 else nothing()


@primitive
def twin(image: Image, among: Layers, what: Measure) -> Image:
    """The nearest other layer with the same measure."""
    best, least, own = -1, 1 << 30, measure(image, what)
    for index in range(among.length):
        other = member(among, index)
        if Measure.SHAPE <= what <= Measure.FORM and other.cells.size != image.cells.size:
            continue
        if not _is(image, other) and _remoteness(image, other) < least and measure(other, what) == own:
            best, least = index, _remoteness(image, other)
    return member(among, best) if best >= 0 else nothing()


@lenient_primitive
def count_related(image: Image, among: Layers, relation: Relation) -> Number:
    """How many layers stand in `relation` to `image`."""
    count = 0
    for index in range(among.length):
        count += relates(image, member(among, index), relation)
    return count


@primitive
def toward(image: Image, other: Image) -> Direction:
    """The direction in which `other` lies: straight if their boxes share rows or columns, else diagonal."""
    gap, own, theirs = gaps(image, other), doubled_centre(image), doubled_centre(other)
    y, x = (gap.y, gap.x) if gap.y or gap.x else (theirs.y - own.y, theirs.x - own.x)
    return Step(sign(y), sign(x)) if y or x else Step(NONE, NONE)


@primitive
def align(image: Image, other: Image, anchor: Anchor) -> Vector:
    """The move that lines a part of `image` up with that of `other`, or brings it into contact or into line."""
    y, x = other.y - image.y, other.x - image.x
    taller, wider = other.cells.shape[0] - image.cells.shape[0], other.cells.shape[1] - image.cells.shape[1]
    gap = gaps(image, other)
    if anchor == Anchor.CENTRES:
        return Step(y + taller // 2, x + wider // 2)
    if anchor == Anchor.TOPS or anchor == Anchor.BOTTOMS:
        return Step(y if anchor == Anchor.TOPS else y + taller, 0)
    if anchor == Anchor.LEFTS or anchor == Anchor.RIGHTS:
        return Step(0, x if anchor == Anchor.LEFTS else x + wider)
    if anchor == Anchor.CONTACT:
        return Step(gap.y - sign(gap.y), gap.x - sign(gap.x))
    if anchor == Anchor.IN_STEP:
        return Step(y + taller // 2, 0) if abs(gap.y) < abs(gap.x) else Step(0, x + wider // 2)
    return Step(y, x)
