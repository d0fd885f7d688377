"""The rule learner: conjunctions of conditions, found by counting bits. Items may be cells or objects."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kernel.dsl.piece import Ints, zeros
from kernel.fit.bitsets import Conditions, meeting, overlap
from kernel.jit import compiled, helper, popcount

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

Logs = NDArray[np.float32]

# The columns of a candidate. A literal is twice a condition's index, plus one if it is negated; -1 is none.
MERIT, ACTION, BITS, GAIN, SLIPS, LITERALS = range(6)
_COLUMNS = LITERALS + MAX_CONDITIONS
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
    copies: int = 1
    """How often each item occurs. A rule that mends it in every copy gains no more than one that mends it in one."""


@helper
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


@helper
def _narrow(items: Ints, columns: Ints, literal: int) -> None:
    if literal >= 0:
        for word in range(len(items)):
            items[word] &= columns[word, literal >> 1] ^ -(literal & 1)


@helper
def _count_all(items: Ints, columns: Ints, counts: Ints) -> None:
    """The hot loop: how many of `items` each condition holds for."""
    for condition in range(len(counts)):
        counts[condition] = 0
    for word in range(len(items)):
        chosen, column = items[word], columns[word]
        if chosen:
            for condition in range(len(counts)):
                counts[condition] += popcount(chosen & column[condition])


@helper
def _finish(
    best: Ints, parent: Ints, bits: int, gain: int, slips: int, literal: int, good: Ints, columns: Ints, origins: Ints
) -> None:
    first, lone = -1, True
    for word in range(len(good)):
        if good[word] & (columns[word, literal >> 1] ^ -(literal & 1) if literal >= 0 else -1):
            lone &= first < 0 or origins[word] == first
            first = origins[word]
    bits += LONE_PAIR_BITS * (lone and origins[0] != origins[-1]) + (SLIP_BITS + BITS_PER_SLIP * slips) * (slips > 0)
    _offer(best, parent, gain * MERIT_SCALE // bits, bits, gain, slips, literal)


@helper
def _worth_keeping(best: Ints) -> int:
    """The merit that a rule must beat: that of the last one kept, and a share of the first."""
    return max(best[-1, MERIT], best[0, MERIT] // NEAR_BEST)


@helper
def _acceptable(gain: int, slips: int) -> bool:
    return slips <= MAX_SLIPS and GAIN_PER_SLIP * slips <= gain


@helper
def _promise(gain: int, slips: int, bits: int, most: int, all_slips: int, logs: Logs) -> float:
    """How good a start a rule is that still spoils items: FOIL's information gain, for its length."""
    top = len(logs) - 1
    information = logs[min(most + all_slips, top)] - logs[min(most, top)]
    information += logs[min(gain, top)] - logs[min(gain + slips, top)]
    return gain * gain * information * PROMISE_SCALE / (most * (bits + FURTHER_BITS))


@helper
def _extend(
    parent: Ints, most: int, good: Ints, bad: Ints, counts: Ints, pool: tuple, best: Ints, next_beam: Ints
) -> None:
    """Try each literal after `parent`, which mends `good` and spoils `bad`. Finished rules go to `best`."""
    columns, lengths, origins, logs = pool
    gains, slips, all_good, all_bad = counts[0], counts[1], overlap(good, good), overlap(bad, bad)
    _count_all(good, columns, gains)
    _count_all(bad, columns, slips)
    floor = _worth_keeping(best)
    for literal in range(2 * len(lengths)):
        condition, negated = literal >> 1, literal & 1
        gain = min(all_good - gains[condition] if negated else gains[condition], most)
        bits = parent[BITS] + lengths[condition] + negated
        if gain * MERIT_SCALE <= floor * bits:
            if most * MERIT_SCALE <= floor * bits:
                break  # The conditions stand shortest first.
            continue
        slip = all_bad - slips[condition] if negated else slips[condition]
        if _acceptable(gain, slip):
            _finish(best, parent, bits, gain, slip, literal, good, columns, origins)
            floor = _worth_keeping(best)
        if slip and len(next_beam):
            promise = _promise(gain, slip, bits, most, all_bad, logs)
            if promise > next_beam[-1, MERIT]:
                _offer(next_beam, parent, int(promise) + 1, bits, gain, slip, literal)


@helper
def _reset(beam: Ints) -> None:
    for slot in range(len(beam)):
        for column in range(_COLUMNS):
            beam[slot, column] = -(column >= LITERALS)


@compiled(
    "i8(i8[:, ::1], i8[::1], i8[:, ::1], i8[:, ::1], i8[::1], "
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
    """A beam search for each row of `plan`. Returns the number of scans."""
    good, bad, counts = zeros(len(wanted)), zeros(len(wanted)), zeros(2 * len(lengths)).reshape(2, len(lengths))
    beams, scans = zeros(2 * width * _COLUMNS).reshape(2, width, _COLUMNS), 0
    for step in range(len(plan)):
        action, deepest, cap = plan[step, 0], plan[step, 1], plan[step, 2]
        _reset(beams[0])
        beams[0, 0, MERIT], beams[0, 0, ACTION], beams[0, 0, BITS] = 1, action, action_bits[action] + RULE_BITS
        for depth in range(max(deepest, 1)):
            beam, next_beam = beams[depth & 1], beams[~depth & 1]
            _reset(next_beam)
            for slot in range(width):
                parent = beam[slot]
                if not parent[MERIT]:
                    break
                for word in range(len(good)):
                    good[word], bad[word] = agree[action, word] & wanted[word], clash[action, word] & open_[word]
                for column in range(LITERALS, _COLUMNS):
                    _narrow(good, columns, parent[column])
                    _narrow(bad, columns, parent[column])
                most, spoilt = min(overlap(good, good), cap), overlap(bad, bad)
                if not depth and most and _acceptable(most, spoilt):
                    _finish(best, parent, parent[BITS], most, spoilt, -1, good, columns, origins)
                if spoilt and deepest and most * MERIT_SCALE > _worth_keeping(best) * (parent[BITS] + LEAST_LITERAL):
                    scans += 1
                    onward = next_beam[: width if depth + 1 < deepest else 0]
                    _extend(parent, most, good, bad, counts, (columns, lengths, origins, logs), best, onward)
    return scans


@compiled("i8[:, ::1](i8[:, ::1], i8[:, ::1], i8[::1], i8[::1])")
def _totals(agree: Ints, clash: Ints, wanted: Ints, open_: Ints) -> Ints:
    totals = np.empty((2, len(agree)), np.int64)
    for action in range(len(agree)):
        totals[0, action], totals[1, action] = overlap(agree[action], wanted), overlap(clash[action], open_)
    return totals


def _plan(actions: Actions, wanted: Ints, open_: Ints, effort: Effort) -> Ints:
    """Rows of action, most conditions and most gain: in turn, the widest and the most precise for their length."""
    gains, slips = _totals(actions.agree, actions.clash, wanted, open_)
    if len(gains) == 1:
        return np.array([(0, MAX_CONDITIONS, gains[0])])
    wide = gains / (actions.bits + 8)
    precise = wide * gains / (gains + slips + 1)
    order = np.stack([np.argsort(-key, kind="stable")[: effort.shallow] for key in (precise, wide)], axis=1)
    chosen = [action for action in dict.fromkeys(order.ravel().tolist()) if gains[action]][: effort.shallow]
    clean = np.flatnonzero((slips == 0) & (gains > 0))
    plan = [(action, 0) for action in clean[np.argsort(-wide[clean], kind="stable")[: effort.rules]].tolist()]
    plan += [(action, MAX_CONDITIONS if place < effort.deep else 1) for place, action in enumerate(chosen)]
    rows = [(action, depth, -(-gains[action] // effort.copies)) for action, depth in plan]
    return np.array(rows, np.int64).reshape(-1, 3)


def best_rules(
    conditions: Conditions, actions: Actions, wanted: Ints, open_: Ints, origins: Ints, effort: Effort
) -> tuple[list[Rule], int]:
    """The rules that get the most `wanted` items right for their length and spoil no `open_` ones, and the work done.

    `origins` has the training pair that each word belongs to.
    """
    best, distinct = np.zeros((effort.rules, _COLUMNS), np.int64), conditions.distinct
    plan = _plan(actions, wanted, open_, effort)
    scans = _search(
        conditions.columns, conditions.bits[distinct], *actions, wanted, open_, origins, plan, effort.beam, _LOGS, best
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
    return rules, 10 + scans * len(distinct) * (len(wanted) + 20) // 20_000


def covered(conditions: Conditions, actions: Actions, rule: Rule) -> Ints:
    """The training items that `rule` acts on."""
    return meeting(conditions, rule.literals, actions.agree[rule.action] | actions.clash[rule.action])
