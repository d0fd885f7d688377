"""Lines of sight, bridges and gravity, for all the cells of an image."""

from kernel.dsl.piece import CLEAR, NEIGHBOURS, Step, address, cell, commonest, draw, like, over, sign, zeros
from kernel.dsl.primitives.overlays import cut, only, same
from kernel.dsl.registry import primitive
from kernel.dsl.types import Axes, Direction, Image, Mask
from kernel.jit import helper, put_word, word_at


@primitive
def seen(image: Image, toward: Direction) -> Image:
    """The first colour that each cell sees in a direction, beyond itself."""
    out = like(image)
    height, width = out.cells.shape
    dy, dx = sign(toward.y), sign(toward.x)
    for row in range(height - abs(dy)):
        i = height - 2 - row if dy > 0 else row + abs(dy)
        if dy and width > 8:  # A row then depends on the one before alone.
            for start in range(0, width - abs(dx), 8):
                j = min(start, width - abs(dx) - 8) + (dx < 0)
                ahead = over(word_at(address(image.cells, i + dy, j + dx)), word_at(address(out.cells, i + dy, j + dx)))
                put_word(address(out.cells, i, j), ahead)
            continue
        for column in range(width - abs(dx)):
            j = width - 2 - column if dx > 0 else column + abs(dx)
            colour = image.cells[i + dy, j + dx]
            out.cells[i, j] = colour if colour != CLEAR else out.cells[i + dy, j + dx]
    return out


@primitive
def beams(image: Image, axes: Axes) -> Image:
    """Lines from every solid cell along `axes`, as far as the next solid cell."""
    out = like(image)
    for k in range(8):
        if axes >> (k >> 1) & 1:
            draw(out.cells, seen(image, Step(*NEIGHBOURS[k])).cells, 0, 0)
    draw(out.cells, image.cells, 0, 0)
    return out


@helper
def _span(image: Image, axes: int, alike: bool) -> Image:
    out = like(image)
    for axis in range(4):
        if axes >> axis & 1:
            one, other = seen(image, Step(*NEIGHBOURS[2 * axis])), seen(image, Step(*NEIGHBOURS[2 * axis + 1]))
            draw(out.cells, (same(one, other) if alike else only(one, other)).cells, 0, 0)
    draw(out.cells, image.cells, 0, 0)
    return out


@primitive
def connect(image: Image, axes: Axes) -> Image:
    """Join cells of one colour that see each other along `axes`."""
    return _span(image, axes, True)


@primitive
def between(image: Mask, axes: Axes) -> Mask:
    """Join solid cells of any colours that see each other along `axes`."""
    return _span(image, axes, False)


@helper
def line_number(i: int, j: int, axis: int, width: int) -> int:
    """A number that the cells of one column, row or diagonal share."""
    return j if axis == 0 else i if axis == 1 else i - j + width - 1 if axis == 2 else i + j


@primitive
def line_colour(image: Image, axes: Axes) -> Image:
    """Give each cell the commonest colour on its lines."""
    out = like(image)
    height, width = out.cells.shape
    best = zeros(height * width)
    for axis in range(4):
        if axes >> axis & 1:
            votes = zeros(11 * (height + width))
            for i in range(height):
                for j in range(width):
                    votes[11 * line_number(i, j, axis, width) + min(image.cells[i, j], 10)] += 1
            for line in range(height + width):
                votes[11 * line + 10] = commonest(votes[11 * line : 11 * line + 10])
            for i in range(height):
                for j in range(width):
                    at = 11 * line_number(i, j, axis, width)
                    colour = votes[at + 10]
                    if colour != CLEAR and votes[at + colour] > best[i * width + j]:
                        out.cells[i, j], best[i * width + j] = colour, votes[at + colour]
    return out


@primitive
def settle(image: Image, walls: Mask, toward: Direction) -> Image:
    """Let the cells fall until they rest on `walls`, on each other or on the border."""
    out, blocked = like(image), cut(walls, image).cells
    height, width = out.cells.shape
    dy, dx = sign(toward.y), sign(toward.x)
    for row in range(height if dy or dx else 0):
        for column in range(width):
            i, j = height - 1 - row if dy > 0 else row, width - 1 - column if dx > 0 else column
            colour = image.cells[i, j]
            if colour != CLEAR and blocked[i, j] == CLEAR:
                while 0 <= i + dy < height and 0 <= j + dx < width and cell(blocked, i + dy, j + dx) == CLEAR:
                    i, j = i + dy, j + dx
                out.cells[i, j] = blocked[i, j] = colour
    return out


@primitive
def gravity(image: Image, toward: Direction) -> Image:
    """Let the cells fall until they rest on each other or on the border."""
    return settle(image, like(image), toward)


@primitive
def attract(image: Image, walls: Mask) -> Image:
    """Let each cell fall toward the `walls` in its row and column, until it rests on them or on another cell."""
    out, frame = like(image), cut(walls, image)
    for k in range(4):
        toward = Step(*NEIGHBOURS[k])
        draw(out.cells, settle(only(image, seen(frame, toward)), frame, toward).cells, 0, 0)
    return out
