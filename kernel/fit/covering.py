"""The covering loop: rule after rule, each aimed at what the earlier ones leave wrong."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from kernel.dsl.piece import Ints

SPARE_BITS = 10
"""Once a list is exact, others are followed as long as they could come within this of it."""
ERROR_BITS = 70
"""What mending all the errors is expected to cost. Mending a share costs the root of that share of it."""
OPTIMISM, LEAST_RULE = 3, 8
"""A list is given up if it could not finish in time even with rules that do so many times as well as its last."""


class Proposal[R](NamedTuple):
    rule: R
    bits: int
    gain: int
    slips: int
    settled: Ints
    """The items that later rules need not, or cannot, change."""


class Cover[R](NamedTuple):
    """An ordered list of rules."""

    default: int
    """The action for the items that no rule covers."""
    rules: tuple[R, ...]
    bits: int
    wanted: Ints
    """The items still wrong that a further rule could mend."""
    open_: Ints
    errors: int

    def then(self, proposal: Proposal[R]) -> "Cover[R]":
        rule, bits, gain, slips, settled = proposal
        wanted, open_ = self.wanted & ~settled, self.open_ & ~settled
        return Cover(self.default, (*self.rules, rule), self.bits + bits, wanted, open_, self.errors - gain + slips)


def covers[R](
    starts: list[Cover[R]], propose: Callable[[Cover[R]], Iterable[Proposal[R]]], width: int, max_bits: int
) -> list[Cover[R]]:
    """Grow lists from `starts` by a beam search of `width`. Returns all that were kept on the way."""
    beam, found, total = starts, list(starts), max(min(start.errors for start in starts), 1)
    while beam:
        longer: dict[bytes, tuple[Cover[R], float]] = {}
        for state in beam:
            for proposal in propose(state):
                grown = state.then(proposal)
                if not grown.errors:
                    found.append(grown)
                    max_bits = min(max_bits, grown.bits + SPARE_BITS)
                    continue
                key = grown.wanted.tobytes()
                if proposal.gain and (key not in longer or grown.bits < longer[key][0].bits):
                    longer[key] = grown, max(LEAST_RULE, proposal.bits * grown.errors / (OPTIMISM * proposal.gain))
        ranked = sorted(longer.values(), key=lambda each: each[0].bits + ERROR_BITS * math.sqrt(each[0].errors / total))
        found += [state for state, _ in ranked[:width]]
        beam = [state for state, to_come in ranked if state.wanted.any() and state.bits + to_come < max_bits][:width]
    return found
