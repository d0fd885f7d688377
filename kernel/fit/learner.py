"""The rule learner: conjunctions of conditions, found by counting bits. Items may be cells or objects."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import Ints, zeros
from kernel.fit.bitsets import BLOCK, Conditions, meeting, overlap
from kernel.jit import LANES, compiled, count_lanes, helper, lean_helper, popcount

MAX_CONDITIONS = 3
RULE_BITS = 3
LONE_PAIR_BITS = 10
"""What a rule costs extra if it helps in only one training pair."""
SLIP_BITS = 20
"""What a rule costs extra if it spoils a few items, as a noisy pair would make it."""
BITS_PER_SLIP, MAX_SLIPS, GAIN_PER_SLIP = 4, 3, 12
NEAR_BEST = 3
"""A rule is kept only if the best one's merit is less than so many times its own."""
LEAST_LITERAL, FURTHER_BITS = 2, 12
"""The length of the shortest condition, and the usual length of what an unfinished rule lacks."""
MERIT_SCALE, PROMISE_SCALE = 1 << 16, 1 << 12
"""Merit is items mended per bit. These make whole numbers of it."""

type Logs = NDArray[np.float32]
type Counts = NDArray[np.int32]

# The columns of a candidate. A literal is twice a condition's index, plus one if it is negated; -1 is none.
MERIT, ACTION, BITS, GAIN, SLIPS, LITERALS = range(6)
_COLUMNS = LITERALS + MAX_CONDITIONS
_ROW_BYTES, _LOG_2 = 8 * BLOCK, math.log(2)
_LOGS = np.log2(np.arange(1 << 17).clip(1)).astype(np.float32)


class Rule(NamedTuple):
    action: int
    bits: int
    gain: int
    slips: int
    literals: tuple[int, ...]
    """Twice the index of a condition, plus one if it is negated."""


class Actions(NamedTuple):
    """For each action: the items that it gets right, those that it gets wrong, and its length."""

    agree: Ints
    clash: Ints
    bits: Ints


class Effort(NamedTuple):
    deep: int
    """How many actions get a search for conjunctions."""
    shallow: int
    """How many get a single condition."""
    beam: int
    rules: int
    """How many rules to return."""
    lists: int = 1
    """How many rule lists to grow side by side."""


@lean_helper
def _offer(best: Ints, parent: Ints, merit: int, bits: int, gain: int, slips: int, literal: int) -> None:
    """Insert `parent` with one more literal into the sorted `best`. Of rules that count alike, the better stays."""
    at = len(best) - 1
    for index in range(len(best)):
        if best[index, GAIN] == gain and best[index, SLIPS] == slips and best[index, ACTION] == parent[ACTION]:
            at = index
            break
    if merit <= best[at, MERIT]:
        return
    while at and best[at - 1, MERIT] < merit:
        for column in range(_COLUMNS):
            best[at, column] = best[at - 1, column]
        at -= 1
    best[at, MERIT], best[at, ACTION], best[at, BITS] = merit, parent[ACTION], bits
    best[at, GAIN], best[at, SLIPS] = gain, slips
    for column in range(LITERALS, _COLUMNS):
        best[at, column] = parent[column] if parent[column] >= 0 else literal
        literal = literal if parent[column] >= 0 else -1


@lean_helper
def _holding(columns: Ints, literal: int, word: int) -> int:
    """The items of one word for which a literal holds."""
    condition = literal >> 1
    return columns[condition // BLOCK, word, condition % BLOCK] ^ -(literal & 1) if literal >= 0 else -1


@lean_helper
def _list(words: Ints, these: Ints, those: Ints, columns: Ints, parent: Ints) -> tuple[int, int]:
    """Put in `words` the items of both sets that meet `parent`, as `count_lanes` reads them. Counts words and items."""
    length = total = 0
    for word in range(len(these)):
        items = these[word] & those[word]
        for column in range(LITERALS, _COLUMNS):
            items &= _holding(columns, parent[column], word)
        words[length, 0], words[length, 1] = word * _ROW_BYTES, items
        length, total = length + (items != 0), total + popcount(items)
    return length, total


@lean_helper
def _count_block(words: Ints, columns: Ints, block: int, counts: Counts) -> None:
    """The hot loop: how many of the listed items each condition of a block holds for."""
    table = np.int64(columns.ctypes.data) + block * columns.shape[1] * _ROW_BYTES
    for lane in range(0, BLOCK, LANES):
        count_lanes(table + 8 * lane, np.int64(words.ctypes.data), len(words), np.int64(counts.ctypes.data) + 4 * lane)


@lean_helper
def _finish(
    best: Ints, parent: Ints, bits: int, gain: int, slips: int, literal: int, good: Ints, columns: Ints, origins: Ints
) -> None:
    first, lone = -1, True
    for at in range(len(good)):
        word = good[at, 0] // _ROW_BYTES
        if good[at, 1] & _holding(columns, literal, word):
            lone &= first < 0 or origins[word] == first
            first = origins[word]
    bits += LONE_PAIR_BITS * (lone and origins[0] != origins[-1]) + (SLIP_BITS + BITS_PER_SLIP * slips) * (slips > 0)
    _offer(best, parent, gain * MERIT_SCALE // bits, bits, gain, slips, literal)


@lean_helper
def _worth_keeping(best: Ints) -> int:
    """The merit that a rule must beat: that of the last one kept, and a share of the first."""
    return max(best[-1, MERIT], best[0, MERIT] // NEAR_BEST)


@helper
def _acceptable(gain: int, slips: int) -> bool:
    return slips <= MAX_SLIPS and GAIN_PER_SLIP * slips <= gain


@lean_helper
def _promise(gain: int, slips: int, bits: int, most: int, all_slips: int, logs: Logs) -> float:
    """How good a start a rule is that still spoils items: FOIL's information gain, for its length."""
    top = len(logs) - 1
    information = logs[min(most + all_slips, top)] - logs[min(most, top)]
    information += logs[min(gain, top)] - logs[min(gain + slips, top)]
    return gain * gain * information * PROMISE_SCALE / (most * (bits + FURTHER_BITS))


@lean_helper
def _may_matter(gain: float, slips: float, bits: float, most: float, all_slips: float, bars: tuple) -> bool:
    """Whether a rule might be kept, or have more promise than the beam's last. It has no branch and reads no table."""
    floor, least_promise, most_information = bars
    purer = gain * (most + all_slips) / ((gain + slips) * most)
    information = min((purer - 1) / (math.sqrt(purer) * _LOG_2), most_information)  # No less than the log of `purer`.
    promising = gain * gain * information * PROMISE_SCALE > least_promise * most * (bits + FURTHER_BITS)
    return (gain * MERIT_SCALE > floor * bits) & (promising | (slips <= MAX_SLIPS) & (GAIN_PER_SLIP * slips <= gain))


@lean_helper
def _extend(
    parent: Ints, totals: tuple, good: Ints, bad: Ints, counts: Counts, pool: tuple, best: Ints, next_beam: Ints
) -> int:
    """Try each literal after `parent`, which mends `good` and spoils `bad`. Finished rules go to `best`.

    A vectorised pass rules out nearly all the literals of a block. Returns the number of blocks that were counted.
    """
    (columns, lengths, origins, logs), (most, all_bad) = pool, totals
    gains, slips, live, floor = counts[0], counts[1], counts[2], _worth_keeping(best)
    most_information = math.log2(1 + all_bad / most)
    for block in range(len(columns)):
        first = block * BLOCK
        shortest = parent[BITS] + lengths[first]  # The conditions stand shortest first.
        if most * MERIT_SCALE <= floor * shortest:
            return block
        _count_block(good, columns, block, gains)
        _count_block(bad, columns, block, slips)
        bars = (float(floor), float(next_beam[-1, MERIT]) if len(next_beam) else math.inf, most_information)
        for at in range(BLOCK):
            held, spoilt = float(gains[at]), float(slips[at])
            plain = _may_matter(held, spoilt, shortest, most, all_bad, bars)
            live[at] = plain | _may_matter(most - held, all_bad - spoilt, shortest + 1, most, all_bad, bars)
        for at in range(min(BLOCK, len(lengths) - first)):
            for negated in range(2 * live[at]):
                gain = most - gains[at] if negated else gains[at]
                bits, literal = parent[BITS] + lengths[first + at] + negated, 2 * (first + at) + negated
                if gain * MERIT_SCALE <= floor * bits:
                    continue
                slip = all_bad - slips[at] if negated else slips[at]
                if _acceptable(gain, slip):
                    _finish(best, parent, bits, gain, slip, literal, good, columns, origins)
                    floor = _worth_keeping(best)
                if slip and len(next_beam):
                    promise = _promise(gain, slip, bits, most, all_bad, logs)
                    if promise > next_beam[-1, MERIT]:
                        _offer(next_beam, parent, int(promise) + 1, bits, gain, slip, literal)
    return len(columns)


@lean_helper
def _reset(beam: Ints) -> None:
    for slot in range(len(beam)):
        for column in range(_COLUMNS):
            beam[slot, column] = -(column >= LITERALS)


@compiled(
    "i8(i8[:, :, ::1], i8[::1], i8[:, ::1], i8[:, ::1], i8[::1], "
    "i8[::1], i8[::1], i8[::1], i8[:, ::1], i8, f4[::1], i8[:, ::1])"
)
def _search(
    columns: Ints,
    lengths: Ints,
    agree: Ints,
    clash: Ints,
    action_bits: Ints,
    wanted: Ints,
    open_: Ints,
    origins: Ints,
    plan: Ints,
    width: int,
    logs: Logs,
    best: Ints,
) -> int:
    """A beam search for each row of `plan`. Returns the number of blocks that were counted."""
    good, bad = np.empty((len(wanted), 2), np.int64), np.empty((len(wanted), 2), np.int64)
    counts, pool = np.empty((3, BLOCK), np.int32), (columns, lengths, origins, logs)
    beams, blocks = zeros(2 * width * _COLUMNS).reshape(2, width, _COLUMNS), 0
    for step in range(len(plan)):
        action, deepest = plan[step, 0], plan[step, 1]
        _reset(beams[0])
        beams[0, 0, MERIT], beams[0, 0, ACTION], beams[0, 0, BITS] = 1, action, action_bits[action] + RULE_BITS
        for depth in range(max(deepest, 1)):
            beam, next_beam = beams[depth & 1], beams[~depth & 1]
            _reset(next_beam)
            for slot in range(width):
                parent = beam[slot]
                if not parent[MERIT]:
                    break
                goods, most = _list(good, agree[action], wanted, columns, parent)
                bads, spoilt = _list(bad, clash[action], open_, columns, parent)
                if not depth and most and _acceptable(most, spoilt):
                    _finish(best, parent, parent[BITS], most, spoilt, -1, good[:goods], columns, origins)
                if spoilt and deepest and most * MERIT_SCALE > _worth_keeping(best) * (parent[BITS] + LEAST_LITERAL):
                    onward, totals = next_beam[: width if depth + 1 < deepest else 0], (most, spoilt)
                    blocks += _extend(parent, totals, good[:goods], bad[:bads], counts, pool, best, onward)
    return blocks


@lean_helper
def _rank(ranked: Ints, keys: NDArray[np.float64], index: int) -> None:
    """Insert `index` among those with the highest `keys`, after its equals. -1 is an empty place."""
    at = len(ranked)
    while at and (ranked[at - 1] < 0 or keys[ranked[at - 1]] < keys[index]):
        at -= 1
        if at + 1 < len(ranked):
            ranked[at + 1] = ranked[at]
    if at < len(ranked):
        ranked[at] = index


@compiled("i8[:, ::1](i8[:, ::1], i8[:, ::1], i8[::1], i8[::1], i8[::1], i8, i8, i8)")
def _plan(agree: Ints, clash: Ints, bits: Ints, wanted: Ints, open_: Ints, deep: int, shallow: int, rules: int) -> Ints:
    """Rows of action and most conditions: in turn, the most precise and the widest for their length."""
    precise, wide = np.empty(len(agree)), np.empty(len(agree))
    ranked = np.full((2, shallow), -1)
    order = np.full(rules + shallow, -1)  # Those that spoil nothing come first.
    for action in range(len(agree)):
        gain = overlap(agree[action], wanted)
        if gain:
            slips, wide[action] = overlap(clash[action], open_), gain / (bits[action] + 8)
            precise[action] = wide[action] * gain / (gain + slips + 1)
            _rank(ranked[0], precise, action)
            _rank(ranked[1], wide, action)
            _rank(order[: 0 if slips else rules], wide, action)
    found = rules
    for turn in range(2 * shallow):
        action = ranked[turn & 1, turn >> 1]
        for earlier in range(rules, found):
            action = -1 if order[earlier] == action else action
        if action >= 0 and found < len(order):
            order[found], found = action, found + 1
    plan, length = np.empty((found, 2), np.int64), 0
    for place in range(found):
        plan[length, 0] = order[place]
        plan[length, 1] = 0 if place < rules else MAX_CONDITIONS if place < rules + deep else 1
        length += order[place] >= 0
    return plan[:length]


def best_rules(
    conditions: Conditions, actions: Actions, wanted: Ints, open_: Ints, origins: Ints, effort: Effort
) -> tuple[list[Rule], int]:
    """The rules that get the most `wanted` items right for their length and spoil no `open_` ones, and the work done.

    `origins` has the training pair that each word belongs to.
    """
    best, distinct = np.zeros((effort.rules, _COLUMNS), np.int64), conditions.distinct
    plan = _plan(*actions, wanted, open_, effort.deep, effort.shallow, effort.rules)
    blocks = _search(
        conditions.columns, conditions.lengths, *actions, wanted, open_, origins, plan, effort.beam, _LOGS, best
    )
    rules = [
        Rule(
            row[ACTION],
            row[BITS],
            row[GAIN],
            row[SLIPS],
            tuple(2 * int(distinct[at >> 1]) + (at & 1) for at in row[LITERALS:] if at >= 0),
        )
        for row in best.tolist()
        if row[MERIT]
    ]
    return rules, 6 + blocks * (len(wanted) + 20) // 300


def covered(conditions: Conditions, actions: Actions, rule: Rule) -> Ints:
    """The training items that `rule` acts on."""
    return meeting(conditions, rule.literals, actions.agree[rule.action] | actions.clash[rule.action])
