"""Numbers that describe an image."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, NONE, Step, histogram
from kernel.dsl.primitives.colours import ranked_colour
from kernel.dsl.primitives.geometry import turn
from kernel.dsl.primitives.segments import components
from kernel.dsl.primitives.topology import enclosed
from kernel.dsl.registry import primitive
from kernel.dsl.store import mix
from kernel.dsl.types import Colour, Image, Mask, Number, Size, Vector
from kernel.grid import Grid
from kernel.jit import helper, lean_helper


class Measure(IntEnum):
    """Those from `HUE` on name a kind: only their equality means something."""

    AREA = 0
    HEIGHT = 1
    WIDTH = 2
    BOX_AREA = 3
    COLOUR_COUNT = 4
    MINORITY = 5
    GAPS = 6
    HOLES = 7
    PATCHES = 8
    SYMMETRY = 9
    SLENDERNESS = 10
    LENGTH = 11
    ROW = 12
    COLUMN = 13
    HUE = 14
    SHAPE = 15
    PATTERN = 16
    FORM = 17
    COLOUR_SET = 18


@lean_helper
def _digest(cells: Grid, coloured: bool) -> int:
    digest = mix(cells.shape[0], cells.shape[1] << 8)
    for i in range(cells.shape[0]):
        for j in range(cells.shape[1]):
            digest = digest * 1000003 + (cells[i, j] if coloured else cells[i, j] == CLEAR)
    return mix(digest, 1) & 0x3FFFFFFF


@helper
def _count_components(cells: Grid) -> int:
    count = 0
    for label in components(cells, 0):
        count = max(count, label)
    return count


@helper
def _count_symmetries(image: Image) -> int:
    count, own = 0, _digest(image.cells, True)
    for how in range(1, 8):
        count += _digest(turn(image, how).cells, True) == own  # type: ignore[arg-type]
    return count


@primitive
def measure(image: Image, what: Measure) -> Number:
    """A property of the image; `form` is its shape however turned, `minority` the cells not of its main colour."""
    cells = image.cells
    height, width = cells.shape
    if what == Measure.HEIGHT or what == Measure.WIDTH:
        return height if what == Measure.HEIGHT else width
    if what == Measure.ROW or what == Measure.COLUMN:
        return image.y if what == Measure.ROW else image.x
    if what == Measure.BOX_AREA:
        return height * width
    if what == Measure.SLENDERNESS:
        return height - width
    if what == Measure.LENGTH:
        return max(height, width)
    if what == Measure.HOLES:
        return _count_components(enclosed(image).cells) if min(height, width) > 2 else 0
    if what == Measure.PATCHES:
        return _count_components(cells)
    if what == Measure.SYMMETRY:
        return _count_symmetries(image)
    if what == Measure.HUE:
        return ranked_colour(cells, 0)
    if what == Measure.SHAPE or what == Measure.PATTERN:
        return _digest(cells, what == Measure.PATTERN)
    if what == Measure.FORM:
        least = _digest(cells, False)
        for how in range(1, 8):
            least = min(least, _digest(turn(image, how).cells, False))  # type: ignore[arg-type]
        return least
    counts = histogram(cells)
    area, most, kinds, present = 0, 0, 0, 0
    for colour in range(10):
        area, most, kinds = area + counts[colour], max(most, counts[colour]), kinds + (counts[colour] > 0)
        present |= (counts[colour] > 0) << colour
    if what == Measure.COLOUR_COUNT or what == Measure.COLOUR_SET:
        return kinds if what == Measure.COLOUR_COUNT else present
    return area if what == Measure.AREA else area - most if what == Measure.MINORITY else height * width - area


@primitive
def count_colour(image: Image, colour: Colour) -> Number:
    """The number of cells of `colour`."""
    return histogram(image.cells)[colour] if 0 <= colour < 10 else NONE


@primitive
def size(image: Image) -> Size:
    """Height and width."""
    return Step(image.cells.shape[0], image.cells.shape[1])


@primitive
def position(image: Image) -> Vector:
    """The top left corner."""
    return Step(image.y, image.x)


@lean_helper
def margins(image: Image, frame: Mask) -> tuple[int, int, int, int]:
    """The distances to the top, left, bottom and right of `frame`."""
    top, left = image.y - frame.y, image.x - frame.x
    spare = Step(frame.cells.shape[0] - image.cells.shape[0], frame.cells.shape[1] - image.cells.shape[1])
    return top, left, spare.y - top, spare.x - left


@primitive
def margin(image: Image, frame: Mask) -> Number:
    """The distance to the nearest side of `frame`."""
    return min(margins(image, frame))
