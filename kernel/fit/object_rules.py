"""Object rules: find the actions that explain what changed around each object, then learn which objects take them."""

from bisect import insort
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numba
import numpy as np

from kernel.bank.entries import Candidates, Entries, Entry
from kernel.bank.products import BATCH, addresses
from kernel.dsl.arena import gather
from kernel.dsl.piece import Ints, zeros
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import GRID, IT, Term, call, for_each
from kernel.fit.action_scorer import ActionScorer, Option
from kernel.fit.bitsets import Reading, count
from kernel.fit.covering import Cover, Proposal, covers
from kernel.fit.features import useful
from kernel.fit.learner import RULE_BITS, Rule
from kernel.fit.object_set import ObjectSet
from kernel.fit.rivals import RIVALS
from kernel.jit import call_address, compiled

MAX_RULES = 5
PROPOSED = 4
"""How many rules each round hands on, besides the rivals of the best."""
COATS = 16
SHORTEST_CONDITION = 5


class Painted(NamedTuple):
    """What object rules paint, for cell rules to stack."""

    images: list[Term]
    masks: list[Term]
    """The objects that the rules act on."""
    first_share: float
    """Of the wanted cells, that the first rule mends."""


def _best_rules(objects: ObjectSet, groups: list[list[Option]]) -> list[tuple[Term, Rule]]:
    """The actions and conditions that mend most for their length; then the rivals of the first."""
    if not groups:
        return []
    ranked: list[tuple[float, int, Rule]] = []
    verdicts = np.array([option.verdict for option, *_ in groups])
    right, wrong = objects.bitset(verdicts > 0), objects.bitset(verdicts < 0)
    mended, is_contradicted = verdicts.clip(0).sum(axis=1).tolist(), (verdicts.min(axis=1) < 0).tolist()
    for index, (option, *_) in enumerate(groups):
        least = option.bits + RULE_BITS + SHORTEST_CONDITION * is_contradicted[index]
        if len(ranked) < PROPOSED or mended[index] / least > -ranked[PROPOSED - 1][0]:
            for rule in objects.rules(right[index], wrong[index], option.bits):
                insort(ranked, (-option.verdict[objects.members(rule)].sum() / rule.bits, index, rule))
    objects.charge(len(groups))
    proposals = [(groups[index][0].term(), rule) for _, index, rule in ranked[:PROPOSED]]
    for _, index, rule in ranked[:1]:
        first, *alike = groups[index]
        proposals += [(other.term(), rule) for other in alike[:RIVALS]]
        proposals += [(first.term(), rival) for rival in objects.rivals(rule, right[index], wrong[index])[:RIVALS]]
    return proposals


def object_rules(scorer: ActionScorer, entries: Sequence[Entry], wanted: Ints, max_bits: int) -> Painted:
    objects, layout, problem = scorer.objects, scorer.layout, scorer.objects.problem
    actions, images, masks = Entries.of(entries), list[Term](), list[Term]()

    def propose(state: Cover[Term]) -> Iterator[Proposal[Term]]:
        nonlocal actions
        if len(state.rules) == MAX_RULES or not actions:
            return
        groups, actions = scorer.options(actions, state.wanted)
        best = _best_rules(objects, groups)
        painted = [call("place", GRID, objects.each(action, rule)) for action, rule in best]
        images.extend(painted)
        masks.extend(call("place", GRID, objects.each(IT, rule)) for _, rule in best if rule.literals)
        for image, (_, rule) in zip(painted[:1], best, strict=False):
            (right,), _ = layout.compare(layout.rows([problem.scope.value(image)], False))
            yield Proposal(
                image, rule.bits - objects.layers.bits * bool(state.rules), count(right & state.wanted), 0, right
            )

    total = count(wanted)
    found = covers([Cover(0, (), 0, wanted, layout.everything, total)], propose, 1, max_bits)
    first_share = 1 - found[1].errors / total if len(found) > 1 else 0
    return Painted(list(dict.fromkeys(images)), list(dict.fromkeys(masks)), first_share)


@compiled("i8[::1](i8[::1], i8[::1], i8, i8, i8, i8, i8, i8, i8, i8)")
def _place_all(
    arena: Ints, actions: Ints, lists: int, examples: int, canvas: int, collect: int, loop: int, body: int, tag: int,
    required: int,
) -> Ints:  # fmt: skip
    """What each action's pieces make on the canvas. `collect` is the address of `gather`, the rest those of `place`."""
    placed = zeros(len(actions))
    for at in range(len(actions)):
        layers = call_address(collect, (arena, actions[at], lists, examples, examples > 0), numba.int64)
        placed[at] = call_address(loop, (body, tag, required, arena, canvas, layers, canvas, canvas), numba.int64)
    return placed


def coats(scorer: ActionScorer, actions: Entries, wanted: Ints) -> list[tuple[Term, Reading]]:
    """What actions paint when every object takes them. Cell rules can trim one that paints too much."""
    objects, problem, rows = scorer.objects, scorer.objects.problem, actions.rows.copy()
    callees = (gather.address, *addresses(PRIMITIVES["place"]))  # type: ignore[attr-defined]
    for start in range(0, len(rows), BATCH):
        lot = rows[start : start + BATCH, 0]
        lot[:] = _place_all(
            problem.words, lot.copy(), objects.layers.value, problem.scope.size, problem.canvas, *callees
        )
        objects.charge(len(lot) // 2)
    best = useful(scorer.layout, Candidates.of(Entries(rows, actions.term).shortest()), wanted, COATS).features
    return [(call("place", GRID, for_each(IT.data, objects.layers.term, one.term)), reading) for one, reading in best]
