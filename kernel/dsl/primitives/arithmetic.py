"""Numbers, truths and vectors."""

from enum import IntEnum

from kernel.dsl.piece import NONE, Ints, Step, zeros
from kernel.dsl.primitives.geometry import turned
from kernel.dsl.registry import primitive, total_primitive
from kernel.dsl.types import Direction, Number, Numbers, Size, Truth, Turn, Vector
from kernel.jit import helper


class Standing(IntEnum):
    """Where a number stands among others. Each counts from 0 at the extreme that it names."""

    MOST = 0
    LEAST = 1
    RAREST = 2
    COMMONEST = 3


@helper
def sorting(keys: Ints) -> Ints:
    """The indexes that sort `keys`, stably."""
    order = zeros(len(keys))
    for index in range(len(keys)):
        at = index
        while at and keys[order[at - 1]] > keys[index]:
            order[at] = order[at - 1]
            at -= 1
        order[at] = index
    return order


@helper
def frequencies(numbers: Ints) -> Ints:
    counts = zeros(len(numbers))
    for index in range(len(numbers)):
        for other in numbers:
            counts[index] += other == numbers[index]
    return counts


@helper
def places(numbers: Ints, standing: int) -> Ints:
    """The rank of each number from 0; equal numbers, or equal frequencies, share one."""
    keys = frequencies(numbers) if standing >= Standing.RAREST else numbers
    order, ranks = sorting(keys), zeros(len(keys))
    for at in range(1, len(order)):
        ranks[order[at]] = ranks[order[at - 1]] + (keys[order[at]] != keys[order[at - 1]])
    if standing == Standing.MOST or standing == Standing.COMMONEST:
        last = ranks[order[-1]]
        for index in range(len(ranks)):
            ranks[index] = last - ranks[index]
    return ranks


@primitive
def occurrences(number: Number, among: Numbers) -> Number:
    """How often `number` occurs."""
    count = 0
    for index in range(among.length):
        count += among.arena[among.first + index] == number
    return count


@primitive
def rank(number: Number, among: Numbers, standing: Standing) -> Number:
    """The place of `number` among others, from 0; equal numbers share a place."""
    numbers = among.arena[among.first : among.first + among.length]
    for index in range(among.length):
        if numbers[index] == number:
            return places(numbers, standing)[index]
    return NONE


@primitive
def plus(one: Number, other: Number) -> Number:
    """The sum."""
    return one + other


@primitive
def minus(one: Number, other: Number) -> Number:
    """The difference."""
    return one - other


@primitive
def times(one: Number, other: Number) -> Number:
    """The product."""
    return one * other


@primitive
def over(one: Number, other: Number) -> Number:
    """The quotient, rounded down."""
    return one // other if other else NONE


@primitive
def odd(number: Number) -> Truth:
    """Whether 2 does not divide `number`."""
    return number & 1


@total_primitive
def equals(one: Number, other: Number) -> Truth:
    """Whether two numbers or colours are defined and the same."""
    return int(one == other and one != NONE)


@total_primitive
def exceeds(one: Number, other: Number) -> Truth:
    """Whether `one` is the greater of two defined numbers."""
    return int(one > other > NONE)


@primitive
def by(height: Number, width: Number) -> Size:
    """A size or a vector from its two numbers."""
    return Step(height, width)


@primitive
def stretch(vector: Vector, factor: Number) -> Vector:
    """Multiply by a number."""
    return Step(vector.y * factor, vector.x * factor)


@primitive
def stride(direction: Direction, size: Size, gap: Number) -> Vector:
    """The step in `direction` from a box of `size` to the next, leaving `gap` between them."""
    return Step(direction.y * (size.y + gap), direction.x * (size.x + gap))


@primitive
def veer(direction: Direction, how: Turn) -> Direction:
    """Rotate or mirror a direction or a vector."""
    return turned(direction, how)
