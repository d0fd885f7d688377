"""The length of a program, in bits."""

import math
from collections.abc import Sequence
from functools import cache

from kernel.dsl.piece import CLEAR
from kernel.dsl.terms import Term
from kernel.dsl.types import LITERALS, literals

PRIMITIVE_BITS = 5
REPEAT_BITS = 3
"""What a part costs when the program has it already."""
FLAWED_PAIR_BITS, LEAST_PAIRS_FOR_FLAW, FURTHER_PAIR_BITS = 36, 3, 10
"""One noisy pair is likelier than a program that is wrong on several."""

_BITS = {
    **dict.fromkeys(("let", "name", "at_origin", "place", "peers", "paint", "clear", "wash", "uniform"), 0),
    **dict.fromkeys(("not", "for_each", "measure", "when", "exactly", "equals", "size", "colour_of", "keep"), 1),
    **dict.fromkeys(("unless", "strip", "above", "chart", "lookup", "objects"), 2),
    **dict.fromkeys(("rule", "swap", "crop", "turn", "move", "recolour", "pick", "rank", "adapt", "cut", "shift"), 3),
    **dict.fromkeys(("same", "only", "without", "overlay", "nearest", "align", "by", "lookup_pair", "exceeds"), 3),
    **dict.fromkeys(("seen", "chart_rank", "split_colors", "panels", "toward", "count", "ray", "repeat"), 4),
    **dict.fromkeys(("hub", "symmetrise", "drop", "path", "jigsaw", "matches", "edge", "clusters"), 6),
    "denoise": 8,
    **dict.fromkeys(("turns", "palette", "within"), 0),
    **dict.fromkeys(("black", "main", "sides", "corners", "area", "most", "other", "rigid", "unturned"), 2),
}
_ALIASES = {"facing": "turn", "unface": "turn", "casting": "swap", "uncast": "swap"}


@cache
def symbol_bits(symbol: str) -> int:
    """The cost of a primitive, a form or a named constant."""
    symbol = _ALIASES.get(symbol, symbol)
    if symbol in _BITS:
        return _BITS[symbol]
    return round(len(literals(LITERALS[symbol][0])) * 0.75).bit_length() if symbol in LITERALS else PRIMITIVE_BITS


def number_bits(number: int) -> int:
    return 2 * (abs(number) + 1).bit_length() - 1 - (abs(number) in (1, 3)) + (number < 0)


def error_bits(errors: int) -> int:
    """What it costs to correct so many wrong cells."""
    return 0 if not errors else 40 + round(24 * math.sqrt(errors))


def correction_bits(errors: Sequence[int]) -> int:
    """What it costs to correct so many wrong cells in each pair. One of several pairs may be written off as flawed."""
    total, worst, missed = sum(errors), max(errors), sum(map(bool, errors))
    by_cell = error_bits(total) + FURTHER_PAIR_BITS * max(missed - 1, 0)
    if not total or len(errors) < LEAST_PAIRS_FOR_FLAW:
        return by_cell
    flawed = FLAWED_PAIR_BITS + round(6 * math.log2(1 + worst))
    return min(by_cell, flawed + error_bits(total - worst) + FURTHER_PAIR_BITS * (missed - 1))


def own_bits(term: Term) -> int:
    """The cost of a term's root."""
    op, _, data = term
    match op:
        case "name":
            return 1
        case "literal":
            return symbol_bits(data)
        case "number":
            return number_bits(data)
        case "vector":
            return number_bits(data[0]) + number_bits(data[1])
        case "grid":
            return 2 + sum(2 + 4 * (cell != CLEAR) for row in data for cell in row) // 2
        case "table":
            return sum(2 * len(row) + 1 for row in data)
    return symbol_bits(op)


def bits(term: Term) -> int:
    """The cost of a term. Parts that it repeats are paid for once."""
    return _bits(term, {})


def _bits(term: Term, seen: dict[Term, int]) -> int:
    if term.op == "let" and term.args[0] in seen:
        return _bits(term.args[1], seen)  # Naming a value again, as every view does, says nothing new.
    if term in seen:
        return min(seen[term], REPEAT_BITS - (not term.args))
    seen[term] = cost = own_bits(term) + sum(_bits(arg, seen) for arg in term.args)
    return cost
