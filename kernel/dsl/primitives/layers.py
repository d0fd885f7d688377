"""Sorting, filtering and picking layers."""

from enum import IntEnum

from kernel.dsl.piece import Ints, nothing, zeros
from kernel.dsl.primitives.arithmetic import Standing, places, sorting
from kernel.dsl.primitives.measures import Measure, count_colour, measure
from kernel.dsl.registry import primitive
from kernel.dsl.store import member
from kernel.dsl.types import Choice, Colour, Image, Layers, Number
from kernel.jit import helper


class Order(IntEnum):
    ASCENDING = 0
    DESCENDING = 1


@helper
def measured(layers: Layers, what: int) -> Ints:
    numbers = zeros(layers.length)
    for index in range(layers.length):
        numbers[index] = measure(member(layers, index), what)  # type: ignore[arg-type]
    return numbers


@helper
def indexes_where(numbers: Ints, zero: bool) -> Ints:
    chosen, count = zeros(len(numbers)), 0
    for index in range(len(numbers)):
        if (numbers[index] == 0) == zero:
            chosen[count] = index
            count += 1
    return chosen[:count]


@primitive
def sort(layers: Layers, what: Measure, order: Order) -> Choice:
    """Sort by a measure."""
    keys = measured(layers, what)
    for index in range(len(keys) if order == Order.DESCENDING else 0):
        keys[index] = -keys[index]
    return sorting(keys)


@primitive
def reverse(layers: Layers) -> Choice:
    """The layers from last to first."""
    order = zeros(layers.length)
    for index in range(layers.length):
        order[index] = layers.length - 1 - index
    return order


@primitive
def filter_(layers: Layers, what: Measure, standing: Standing) -> Choice:
    """The layers with the most, least, rarest or commonest measure."""
    return indexes_where(places(measured(layers, what), standing), True)


@primitive
def reject(layers: Layers, what: Measure, standing: Standing) -> Choice:
    """The layers that `filter` leaves out."""
    return indexes_where(places(measured(layers, what), standing), False)


@primitive
def having(layers: Layers, colour: Colour) -> Choice:
    """The layers that hold `colour`."""
    counts = zeros(layers.length)
    for index in range(layers.length):
        counts[index] = count_colour(member(layers, index), colour)
    return indexes_where(counts, False)


@primitive
def distinct(layers: Layers, what: Measure) -> Choice:
    """The first layer with each value of a measure."""
    numbers, repeats = measured(layers, what), zeros(layers.length)
    for index in range(len(numbers)):
        for earlier in range(index):
            repeats[index] += numbers[earlier] == numbers[index]
    return indexes_where(repeats, True)


@primitive
def duplicate(layers: Layers, copies: Number) -> Choice:
    """Each layer several times."""
    order = zeros(layers.length * copies if 0 < copies <= 30 and layers.length <= 30 else 0)
    for index in range(len(order)):
        order[index] = index // copies
    return order


@primitive
def layer(layers: Layers, index: Number) -> Image:
    """The layer at `index`, from 0."""
    return member(layers, index) if 0 <= index < layers.length else nothing()


@primitive
def top(layers: Layers) -> Image:
    """The last layer."""
    return member(layers, layers.length - 1)


@primitive
def bottom(layers: Layers) -> Image:
    """The first layer."""
    return member(layers, 0)


@primitive
def pick(layers: Layers, what: Measure, standing: Standing) -> Image:
    """The layer with the most, least, rarest or commonest measure; undefined if layers that differ tie."""
    chosen = filter_(layers, what, standing)
    first = member(layers, chosen[0])
    for index in chosen[1:]:
        kind = Measure.PATTERN.value if standing < Standing.COMMONEST else what
        if measure(member(layers, index), kind) != measure(first, kind):  # type: ignore[arg-type]
            return nothing()
    return first


@primitive
def count(layers: Layers) -> Number:
    """The number of layers."""
    return layers.length
