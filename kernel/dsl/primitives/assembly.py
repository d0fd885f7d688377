"""Joining layers into an image."""

from enum import IntEnum

from kernel.dsl.piece import CLEAR, Ints, Piece, blank, commonest, draw, histogram, nothing, window, zeros
from kernel.dsl.primitives.arithmetic import sorting
from kernel.dsl.primitives.geometry import doubled_centre
from kernel.dsl.primitives.layers import measured
from kernel.dsl.primitives.measures import Measure, measure
from kernel.dsl.registry import lenient_primitive, primitive
from kernel.dsl.store import member
from kernel.dsl.types import Direction, Image, Layers, Mask
from kernel.jit import helper, lean_helper


class Blend(IntEnum):
    ANY = 0
    EVERY = 1
    ONE = 2
    VOTED = 3
    UNIQUE = 4


@helper
def extent(layers: Layers) -> Image:
    """A transparent piece around all the layers."""
    first = member(layers, 0)
    y, x, bottom, right = first.y, first.x, first.y, first.x
    for index in range(layers.length):
        piece = member(layers, index)
        y, x = min(y, piece.y), min(x, piece.x)
        bottom, right = max(bottom, piece.y + piece.cells.shape[0]), max(right, piece.x + piece.cells.shape[1])
    return Piece(blank(bottom - y, right - x), y, x)


@lenient_primitive
def place(frame: Mask, layers: Layers) -> Image:
    """The layers at their positions in the box of `frame`, later ones on top."""
    out = blank(frame.cells.shape[0], frame.cells.shape[1])
    for index in range(layers.length):
        piece = member(layers, index)
        draw(out, piece.cells, piece.y - frame.y, piece.x - frame.x)
    return Piece(out, frame.y, frame.x)


@primitive
def union(layers: Layers) -> Image:
    """The layers at their positions, later ones on top."""
    return place(extent(layers), layers)


@helper
def _largest(layers: Layers) -> tuple[int, int]:
    height = width = 0
    for index in range(layers.length):
        cells = member(layers, index).cells
        height, width = max(height, cells.shape[0]), max(width, cells.shape[1])
    return height, width


@primitive
def pile(layers: Layers, blend: Blend) -> Image:
    """Centre the layers on each other. Keep cells solid in any, every or one layer, or the commonest or lone colour."""
    height, width = _largest(layers)
    out, votes = blank(height, width), zeros(height * width * 11)
    for index in range(layers.length):
        cells = member(layers, index).cells
        y, x = (height - cells.shape[0]) // 2, (width - cells.shape[1]) // 2
        draw(out, cells, y, x)
        for i in range(cells.shape[0] if blend != Blend.ANY else 0):
            for j in range(cells.shape[1]):
                votes[((i + y) * width + j + x) * 11 + min(cells[i, j], 10)] += 1
    for at in range(height * width if blend != Blend.ANY else 0):
        counts, solid, lone = votes[at * 11 : at * 11 + 10], 0, CLEAR
        for colour in range(10):
            solid, lone = solid + counts[colour], colour if counts[colour] == 1 else lone
        if blend == Blend.VOTED:
            colour = commonest(counts)
            out[at // width, at % width] = colour if solid and counts[colour] >= layers.length - solid else CLEAR
        elif blend == Blend.UNIQUE:
            out[at // width, at % width] = lone
        elif solid != (1 if blend == Blend.ONE else layers.length):
            out[at // width, at % width] = CLEAR
    return Piece(out, 0, 0)


@primitive
def line_up(layers: Layers, toward: Direction) -> Image:
    """Put the layers one after another."""
    height, width = _largest(layers)
    tall = wide = 0
    for index in range(layers.length):
        tall, wide = tall + member(layers, index).cells.shape[0], wide + member(layers, index).cells.shape[1]
    out, y, x = blank(tall if toward.y else height, wide if toward.x else width), 0, 0
    for index in range(layers.length):
        cells = member(layers, index).cells
        draw(
            out,
            cells,
            tall - y - cells.shape[0] if toward.y < 0 else y,
            wide - x - cells.shape[1] if toward.x < 0 else x,
        )
        y, x = y + abs(toward.y) * cells.shape[0], x + abs(toward.x) * cells.shape[1]
    return Piece(out, 0, 0)


@helper
def slots(layers: Layers, axis: int) -> Ints:
    """The row or column of each layer in a table of them. A layer whose centre lies past the last opens another."""
    starts = measured(layers, Measure.ROW.value + axis)
    numbers, number, end = zeros(layers.length), -1, 0
    for index in sorting(starts):
        piece = member(layers, index)
        if number < 0 or doubled_centre(piece)[axis] > 2 * end:
            number, end = number + 1, starts[index] + piece.cells.shape[axis] - 1
        numbers[index] = number
    return numbers


@helper
def _table_size(rows: Ints, columns: Ints) -> tuple[int, int]:
    down = across = 0
    for index in range(len(rows)):
        down, across = max(down, rows[index] + 1), max(across, columns[index] + 1)
    return down, across


@primitive
def pack(layers: Layers) -> Image:
    """Push the layers together, keeping their rows and columns."""
    rows, columns = slots(layers, 0), slots(layers, 1)
    (down, across), (height, width) = _table_size(rows, columns), _largest(layers)
    out = blank(down * height, across * width)
    for index in range(layers.length):
        draw(out, member(layers, index).cells, rows[index] * height, columns[index] * width)
    return Piece(out, 0, 0)


@primitive
def mosaic(layers: Layers) -> Image:
    """One cell for each layer, in its main colour, keeping their rows and columns."""
    rows, columns = slots(layers, 0), slots(layers, 1)
    down, across = _table_size(rows, columns)
    out = blank(down, across)
    for index in range(layers.length if out.size else 0):
        out[rows[index], columns[index]] = commonest(histogram(member(layers, index).cells))
    return Piece(out, 0, 0)


@primitive
def bars(layers: Layers, what: Measure) -> Image:
    """A row for each layer in its main colour, as long as its measure."""
    lengths, longest = measured(layers, what), 0
    for length in lengths:
        longest = max(longest, length)
    out = blank(layers.length, longest)
    for index in range(out.shape[0]):
        colour = commonest(histogram(member(layers, index).cells))
        for j in range(lengths[index]):
            out[index, j] = colour
    return Piece(out, 0, 0)


@primitive
def swatch(layers: Layers) -> Image:
    """A column with one cell for each layer, in its main colour."""
    out = blank(layers.length, 1)
    for index in range(out.shape[0]):
        out[index, 0] = commonest(histogram(member(layers, index).cells))
    return Piece(out, 0, 0)


@lean_helper
def _fits(board: Image, piece: Image, y: int, x: int) -> bool:
    for i in range(piece.cells.shape[0]):
        for j in range(piece.cells.shape[1]):
            if piece.cells[i, j] != CLEAR and board.cells[y + i, x + j] != CLEAR:
                return False
    return True


@primitive
def jigsaw(layers: Layers) -> Image:
    """Slide the layers together, unturned, into a full rectangle; the squarest if there are several."""
    total = 0
    for index in range(layers.length):
        total += measure(member(layers, index), Measure.AREA.value)  # type: ignore[arg-type]
    tallest, widest = _largest(layers)
    best = nothing()
    for height in range(tallest, 31 if 1 < layers.length <= 7 else 0):
        width = total // height
        squarer = not best.cells.size or abs(height - width) < abs(best.cells.shape[0] - best.cells.shape[1])
        if height * width == total and widest <= width <= 30 and squarer:
            board = _solve_jigsaw(layers, height, width)
            best = board if board.cells.size else best
    return best


@helper
def _solve_jigsaw(layers: Layers, height: int, width: int) -> Image:
    """Depth first: the first empty cell must take the first cell of some unused layer."""
    boards, tried = [Piece(blank(height, width), 0, 0)], zeros(layers.length + 1)
    for _ in range(2000):
        depth = len(boards) - 1
        board = boards[depth]
        if depth == layers.length:
            return board
        if tried[depth] == layers.length:
            if depth == 0:
                break
            boards.pop()
            continue
        piece, used = member(layers, tried[depth]), False
        tried[depth] += 1
        for earlier in range(depth):
            used |= tried[earlier] == tried[depth]
        gap = lead = 0
        while gap < height * width - 1 and board.cells[gap // width, gap % width] != CLEAR:
            gap += 1
        while lead < piece.cells.shape[1] - 1 and piece.cells[0, lead] == CLEAR:
            lead += 1
        y, x = gap // width, gap % width - lead
        inside = x >= 0 and y + piece.cells.shape[0] <= height and x + piece.cells.shape[1] <= width
        if not used and inside and _fits(board, piece, y, x):
            boards.append(window(board, 0, 0, height, width))
            draw(boards[-1].cells, piece.cells, y, x)
            tried[depth + 1] = 0
    return nothing()
