"""Objects that point, slide and send out rays."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, NEIGHBOURS, NONE, Piece, Step, blank, cell, draw, like, nothing, sign, zeros
from kernel.dsl.primitives.arithmetic import sorting
from kernel.dsl.primitives.colours import fill, ranked_colour
from kernel.dsl.primitives.geometry import crop, doubled_centre
from kernel.dsl.primitives.measures import margins
from kernel.dsl.primitives.relations import gaps
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Axes, Direction, Image, Layers, Mask, Vector
from kernel.jit import helper, lean_helper


class Cue(IntEnum):
    """What gives an object a direction."""

    MASS = 0
    MARK = 1
    LONG_AXIS = 2


class Travel(IntEnum):
    """What a ray does at an obstacle."""

    PASSING = 0
    STOPPING = 1
    BOUNCING = 2
    TURNING_LEFT = 3
    TURNING_RIGHT = 4


@helper
def _compass(y: int, x: int) -> Direction:
    """The nearest of the eight directions."""
    if not (y or x):
        return Step(NONE, NONE)
    return Step(sign(y) if 2 * abs(y) > abs(x) else 0, sign(x) if 2 * abs(x) > abs(y) else 0)


@primitive
def heading(image: Image, cue: Cue) -> Direction:
    """From the centre of the box: away from the mass of the cells, toward the rarest colour, or along the long side."""
    height, width = image.cells.shape
    if cue == Cue.LONG_AXIS:
        return _compass(int(height > width), int(width > height))
    mark, y, x = ranked_colour(image.cells, -1), 0, 0
    for i in range(height):
        for j in range(width):
            if image.cells[i, j] == mark or (cue == Cue.MASS and image.cells[i, j] != CLEAR):
                y, x = y + 2 * i - height + 1, x + 2 * j - width + 1
    return _compass(y, x) if cue == Cue.MARK else _compass(-y, -x)


@primitive
def outward(image: Image, frame: Mask) -> Direction:
    """The direction of the nearest side of `frame`, or of the nearest corner if two sides tie."""
    top, left, bottom, right = margins(image, frame)
    least = min(top, left, bottom, right)
    return _compass((bottom == least) - (top == least), (right == least) - (left == least))


@primitive
def slide(image: Image, walls: Mask, toward: Direction) -> Vector:
    """The move in a direction until the image meets a cell of `walls` that is not its own, or their border."""
    height, width = image.cells.shape
    dy, dx = sign(toward.y), sign(toward.x)
    for steps in range(1, 65 if dy or dx else 0):
        for i in range(height):
            for j in range(width):
                if image.cells[i, j] != CLEAR:
                    y, x = image.y - walls.y + i + steps * dy, image.x - walls.x + j + steps * dx
                    outside = not (0 <= y < walls.cells.shape[0] and 0 <= x < walls.cells.shape[1])
                    own = cell(image.cells, i + steps * dy, j + steps * dx) != CLEAR
                    if outside or (walls.cells[y, x] != CLEAR and not own):
                        return Step((steps - 1) * dy, (steps - 1) * dx)
    return Step(NONE, NONE)


@primitive
def drop(layers: Layers, walls: Image, toward: Direction) -> Image:
    """Let the layers slide, the foremost first, until they rest on `walls`, on each other or on the border."""
    out, blocked, lead = like(walls), like(walls), zeros(layers.length)
    draw(blocked.cells, walls.cells, 0, 0)
    for index in range(layers.length):
        piece = member(layers, index)
        centre = doubled_centre(piece)
        lead[index] = -centre.y * toward.y - centre.x * toward.x
        for i in range(piece.cells.shape[0]):
            for j in range(piece.cells.shape[1]):
                y, x = piece.y - walls.y + i, piece.x - walls.x + j
                if piece.cells[i, j] != CLEAR and cell(blocked.cells, y, x) != CLEAR:
                    blocked.cells[y, x] = CLEAR
    for index in sorting(lead):
        piece = member(layers, index)
        step = slide(piece, blocked, toward)
        if step.y != NONE:
            draw(out.cells, piece.cells, piece.y - walls.y + step.y, piece.x - walls.x + step.x)
            draw(blocked.cells, piece.cells, piece.y - walls.y + step.y, piece.x - walls.x + step.x)
    return out


@lean_helper
def _trace(out: Image, walls: Mask, start: Step, toward: Step, colour: int, travel: int) -> None:
    (y, x), (dy, dx), cells = start, toward, walls.cells
    for _ in range(256):
        if travel == Travel.BOUNCING:
            dy, dx = -dy if cell(cells, y + dy, x) != CLEAR else dy, -dx if cell(cells, y, x + dx) != CLEAR else dx
        elif travel >= Travel.TURNING_LEFT and cell(cells, y + dy, x + dx) != CLEAR:
            dy, dx = (-dx, dy) if travel == Travel.TURNING_LEFT else (dx, -dy)
        y, x = y + dy, x + dx
        inside = 0 <= y < cells.shape[0] and 0 <= x < cells.shape[1]
        if not inside or (travel != Travel.PASSING and cells[y, x] != CLEAR):
            return
        out.cells[y, x] = colour


@lean_helper
def _shoot(out: Image, image: Image, walls: Mask, toward: Step, travel: int) -> None:
    height, width = image.cells.shape
    front = -1000
    for i in range(height):
        for j in range(width):
            if image.cells[i, j] != CLEAR:
                front = max(front, i * toward.y + j * toward.x)
    for i in range(height):
        for j in range(width):
            if image.cells[i, j] != CLEAR and i * toward.y + j * toward.x == front:
                start = Step(image.y - walls.y + i, image.x - walls.x + j)
                _trace(out, walls, start, toward, image.cells[i, j] + 0, travel)


@primitive
def ray(image: Image, walls: Mask, toward: Direction, travel: Travel) -> Image:
    """Lines from the foremost cells of `image`, in their colours, across the box of `walls`."""
    out = like(walls)
    if toward.y or toward.x:
        _shoot(out, image, walls, Step(sign(toward.y), sign(toward.x)), travel)
    return crop(out)


@primitive
def star(image: Image, walls: Mask, axes: Axes, travel: Travel) -> Image:
    """Rays both ways along `axes`."""
    out = like(walls)
    for k in range(8):
        if axes >> (k >> 1) & 1:
            _shoot(out, image, walls, Step(*NEIGHBOURS[k]), travel)
    return crop(out)


@primitive
def trail(image: Image, frame: Mask, step: Vector) -> Image:
    """Copies of `image`, each a `step` further, across the box of `frame`."""
    out = like(frame)
    y, x = image.y - frame.y, image.x - frame.x
    for _ in range(64 if step.y or step.x else 0):
        y, x = y + step.y, x + step.x
        if not (-image.cells.shape[0] < y < out.cells.shape[0] and -image.cells.shape[1] < x < out.cells.shape[1]):
            break
        draw(out.cells, image.cells, y, x)
    return crop(out)


@primitive
def bridge(image: Image, other: Image) -> Image:
    """The band between two boxes that share rows or columns, or the diagonal between their corners."""
    gap, colour = gaps(image, other), ranked_colour(image.cells, 0)
    # Where the boxes overlap these are the shared lines; elsewhere they are the gap, with its ends swapped.
    top, bottom = max(image.y, other.y), min(image.y + image.cells.shape[0], other.y + other.cells.shape[0])
    left, right = max(image.x, other.x), min(image.x + image.cells.shape[1], other.x + other.cells.shape[1])
    out = Piece(blank(abs(bottom - top), abs(right - left)), min(top, bottom), min(left, right))
    if (gap.y == 0) != (gap.x == 0):
        return fill(out, colour)
    if gap.y == 0 or abs(gap.y) != abs(gap.x):
        return nothing()
    for i in range(out.cells.shape[0]):
        out.cells[i, i if gap.y == gap.x else out.cells.shape[1] - 1 - i] = colour
    return out


@primitive
def elbow(image: Image, other: Image, axes: Axes) -> Image:
    """The path between two centres that starts along `axes` and bends at most once."""
    start, end = doubled_centre(image), doubled_centre(other)
    y, x, goal_y, goal_x = start.y // 2, start.x // 2, end.y // 2, end.x // 2
    out = Piece(blank(abs(goal_y - y) + 1, abs(goal_x - x) + 1), min(y, goal_y), min(x, goal_x))
    colour = ranked_colour(image.cells, 0)
    while out.cells.size and (y != goal_y or x != goal_x):
        dy, dx = sign(goal_y - y), sign(goal_x - x)
        if dy and dx and axes < Axes.FALLING:
            dy, dx = (dy, 0) if axes == Axes.VERTICAL else (0, dx)
        y, x = y + dy, x + dx
        out.cells[y - out.y, x - out.x] = colour
    return out
