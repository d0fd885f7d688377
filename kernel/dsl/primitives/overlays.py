"""Functions of two images, which meet at their positions in the grid."""

from kernel.dsl.piece import CLEAR, copy, draw, like, nothing, window
from kernel.dsl.registry import lenient_primitive, primitive
from kernel.dsl.types import Field, Image, Mask, Table, Truth
from kernel.jit import helper

_SOLID, _TRANSPARENT, _EQUAL, _UNEQUAL = range(4)


@primitive
def cut(image: Image, frame: Mask) -> Image:
    """What `image` shows in the box of `frame`."""
    return window(image, frame.y, frame.x, frame.cells.shape[0], frame.cells.shape[1])


@helper
def _sift(image: Image, other: Image, wanted: int) -> Image:
    out = cut(other, image)
    source, target, alike = image.cells.ravel(), out.cells.ravel(), wanted in (_TRANSPARENT, _EQUAL)
    for at in range(len(target)):
        colour = source[at]
        against = CLEAR if wanted < _EQUAL else colour
        target[at] = colour if (target[at] == against) == alike else CLEAR
    return out


@primitive
def only(image: Image, mask: Mask) -> Image:
    """The cells of `image` where `mask` is solid."""
    return _sift(image, mask, _SOLID)


@lenient_primitive
def without(image: Image, mask: Mask) -> Image:
    """The cells of `image` where `mask` is not solid."""
    return _sift(image, mask, _TRANSPARENT)


@primitive
def same(image: Image, other: Image) -> Image:
    """The cells on which both images agree."""
    return _sift(image, other, _EQUAL)


@primitive
def differ(image: Image, other: Image) -> Image:
    """The cells of `image` with which `other` disagrees."""
    return _sift(image, other, _UNEQUAL)


@lenient_primitive
def overlay(base: Image, top: Image) -> Image:
    """Paint `top` on `base`, clipped to it."""
    out = copy(base)
    draw(out.cells, top.cells, top.y - base.y, top.x - base.x)
    return out


@primitive
def unite(one: Image, other: Image) -> Image:
    """Both images, in a box around the two, `other` on top."""
    y, x = min(one.y, other.y), min(one.x, other.x)
    bottom = max(one.y + one.cells.shape[0], other.y + other.cells.shape[0])
    right = max(one.x + one.cells.shape[1], other.x + other.cells.shape[1])
    out = window(one, y, x, bottom - y, right - x)
    draw(out.cells, other.cells, other.y - y, other.x - x)
    return out


@primitive
def when(image: Image, condition: Truth) -> Image:
    """`image` if `condition` holds, else undefined."""
    return image if condition else nothing()


@primitive
def unless(image: Image, condition: Truth) -> Image:
    """`image` if `condition` fails, else undefined."""
    return nothing() if condition else image


@primitive
def lookup_triple(first: Field, second: Field, third: Field, table: Table) -> Image:
    """The colour that `table` lists for the three values at each cell; transparent for other keys."""
    out, keys = like(first), (first.cells, cut(second, first).cells, cut(third, first).cells)
    width = min(table.cells.shape[1] - 1, 3)
    for i in range(out.cells.shape[0]):
        for j in range(out.cells.shape[1]):
            for entry in range(table.cells.shape[0]):
                matched = 0
                while matched < width and table.cells[entry, matched] == keys[matched][i, j]:
                    matched += 1
                if matched == width:
                    out.cells[i, j] = table.cells[entry, width]
    return out


@primitive
def lookup_pair(first: Field, second: Field, table: Table) -> Image:
    """The colour that `table` lists for the two values at each cell; transparent for other keys."""
    return lookup_triple(first, second, second, table)


@primitive
def lookup(key: Field, table: Table) -> Image:
    """The colour that `table` lists for the value of each cell; transparent for other keys."""
    return lookup_triple(key, key, key, table)
