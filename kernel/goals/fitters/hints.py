"""Hints, and the programs of earlier rounds: each is tried, filled in and repaired, and its parts are built on."""

import heapq
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from itertools import count, islice

from kernel.bank.entries import Candidates, Entry
from kernel.bank.enumeration import Enumeration
from kernel.bank.fillings import Fillings, has_calls, is_view, plain_fillings
from kernel.dsl.holes import HOLE
from kernel.dsl.sites import Site, closed_parts, kind_of, replaced, sites
from kernel.dsl.terms import INPUT, VARIABLES, Term, call, let, name
from kernel.dsl.types import FIELD, IMAGE, LAYERS
from kernel.fit.bitsets import Reading
from kernel.fit.object_set import manageable
from kernel.fit.problem import Definitions, Examples, backgrounds
from kernel.fit.variants import TooMuchWorkError, Trials, opened
from kernel.goals.fitters.cells import learn_and_paint
from kernel.goals.fitters.enumeration import enumerated
from kernel.goals.fitters.images import try_images
from kernel.goals.fitters.objects import under
from kernel.goals.goal import Goal, Learned
from kernel.goals.methods import Step, Work, method
from kernel.goals.reductions.canvases import filled
from kernel.goals.repair import Source, Variation
from kernel.prior import costs
from kernel.prior.parts import Role

GIVEN_SHARE = 0.5
"""Of a hint's bits, this share is not counted: its writer chose them, so they are no accident of the search."""
AT_ONCE = -12.0
"""The delay of the steps that only try what they are given."""
FILLING_DELAY, REPAIR_DELAY = -6.0, -1.5
CALLS_FOR_A_HOLE, COMBINATIONS = 40, 150
"""With several holes: how many calls join the plain fillings of each, and how many combinations a step tries."""
MAX_PARTS, MAX_SEGMENTATIONS = 60, 3
FILLED_TURNS = 3
"""After so many steps on its holes, and ever more rarely from then on, the best filling is taken for a near miss."""


@method()
def hints(goal: Goal) -> Work:
    for hint in () if goal.route else goal.search.hints:
        yield _from(goal, hint, "hint", int(GIVEN_SHARE * costs.bits(hint)))


@method()
def earlier_programs(goal: Goal) -> Work:
    for program in () if goal.route else goal.search.known:
        yield _from(goal, program, "known", 0)


def _from(goal: Goal, hint: Term, source: str, discount: int) -> Work:
    """`source` names the agenda's queues, in the facts of each step and in the route of each goal."""
    variation, building = Variation(goal, source, discount), f"from {source}"
    yield variation.step("as given", AT_ONCE)
    holes = [site for site in sites(hint, VARIABLES) if site.term.op == HOLE]
    if IMAGE.accepts(kind_of(hint, VARIABLES)):
        yield _filled(variation, hint, holes, building) if holes else _near_miss(variation, hint, building)
    if not variation.is_exact:
        yield _on_parts(goal, hint, building)


def _near_miss(variation: Variation, program: Term, source: str) -> Work:
    variation.try_programs([program])
    if not variation.is_exact:
        yield variation.varied(program, delay=REPAIR_DELAY)
        yield _first_step(variation.goal, program, source, variation.discount)


def _filled(variation: Variation, hint: Term, holes: Sequence[Site], source: str) -> Work:
    yield variation.step("list fillings", AT_ONCE)
    options = _options(variation.goal, hint, holes)
    if not all(options):
        return
    programs = (_with(hint, holes, terms) for terms in _combinations(options))
    taken: set[Term] = set()
    for turn in count():
        variation.try_programs(list(islice(programs, COMBINATIONS)))
        if variation.is_done or not variation.best:
            return
        if not turn:
            yield variation.varied(variation.best.term, holes, FILLING_DELAY)
        elif (
            not variation.is_exact
            and turn >= FILLED_TURNS
            and turn.bit_count() == 1
            and variation.best.term not in taken
        ):
            taken.add(variation.best.term)
            yield _near_miss(variation.afresh(), variation.best.term, source)
        yield variation.step("fill holes", FILLING_DELAY + math.log2(1 + turn) * (1 if len(holes) > 1 else 2))


def _with(hint: Term, holes: Sequence[Site], terms: Sequence[Term]) -> Term:
    pairs = zip(holes, terms, strict=True)
    return reduce(lambda program, pair: replaced(program, pair[0].path, pair[1]), pairs, hint)


def _options(goal: Goal, hint: Term, holes: Sequence[Site]) -> list[list[Term]]:
    """The cheapest fillings of each hole, listed while the holes before it have their first and the rest no value."""
    trials, every, found = Trials(goal.problem), sites(hint, VARIABLES), list[list[Term]]()
    scope, blanks = trials.scope, [name(f"?{at}") for at in range(len(holes))]
    for blank, hole in zip(blanks, holes, strict=True):
        scope = scope.bind(blank.data, (scope.arena.undefined, hole.kinds[-1]))
    blanks = [plain_fillings(hole)[0] if is_view(hole) else blank for blank, hole in zip(blanks, holes, strict=True)]
    for at, hole in enumerate(holes):
        terms = plain_fillings(hole)
        if has_calls(hole) and (len(holes) > 1 or not terms):
            with scope.arena.temporary(), suppress(TooMuchWorkError):
                inner, _ = opened(_with(hint, holes, blanks), hole.path, scope)
                calls = Source(goal, hole, every, stocked=not terms).cheapest(inner, CALLS_FOR_A_HOLE)
                terms += map(calls.term, range(len(calls.values)))
            trials.settle()
        found.append(terms)
        blanks[at] = terms[0] if terms else blanks[at]
    return found


def _combinations(options: Sequence[Sequence[Term]]) -> Iterator[list[Term]]:
    """One of each, the shortest in all first. Constants count as short, whatever they are."""
    bits = [[costs.bits(term) if term.args else costs.bits(term) / 2 for term in terms] for terms in options]
    order = [sorted(range(len(each)), key=each.__getitem__) for each in bits]
    queue = [(0.0, (0,) * len(options), 0)]
    while queue:
        total, ranks, first = heapq.heappop(queue)
        yield [terms[places[rank]] for terms, places, rank in zip(options, order, ranks, strict=True)]
        for at in range(first, len(ranks)):  # Each combination is reached in one way only.
            if (rank := ranks[at] + 1) < len(order[at]):
                more = bits[at][order[at][rank]] - bits[at][order[at][rank - 1]]
                heapq.heappush(queue, (total + more, (*ranks[:at], rank, *ranks[at + 1 :]), at))


def _entries(goal: Goal, terms: Sequence[Term]) -> list[Entry]:
    """Those that have a value, for a bearable amount of work."""
    trials = Trials(goal.problem)
    found = [Entry(trials.value(partial(trials.scope.run, term)), costs.bits(term), term) for term in terms]
    return [one for one in found if one.value != goal.search.arena.undefined]


def _features(parts: Sequence[Entry]) -> list[Learned]:
    kinds = [(one, kind_of(one.term, VARIABLES)) for one in parts]
    return [
        Learned(one.term, int((1 - GIVEN_SHARE) * one.bits), Reading.FIELD if kind is FIELD else Reading.IMAGE)
        for one, kind in kinds
        if IMAGE.accepts(kind)
    ]


def _first_step(goal: Goal, program: Term, source: str, discount: int) -> Work:
    """The program's picture as a canvas, if it has the outputs' sizes, and as a new input."""
    yield Step("first step", {source: 1, "delay": AT_ONCE})
    parts = _entries(goal, closed_parts(program)[-MAX_PARTS:])
    if not parts or not IMAGE.accepts(kind_of(parts[-1].term, VARIABLES)):
        return
    scope, image = goal.problem.scope, parts[-1].term
    if scope.apply("at_origin", parts[-1].value) != parts[-1].value:
        image = call("at_origin", image)
    image, bits = filled(goal, image), parts[-1].bits - discount
    grids = [grid for at in range(scope.size) if (grid := scope.grid(scope.value(image), at)) is not None]
    if len(grids) == scope.size:
        given = replace(goal, discount=discount)
        canvas = given.redefined(source, Definitions(goal.definitions.background, image), bits, canvas=1)
        if canvas.aligned:
            yield canvas.lending(_features(parts[:-1]))
        examples = Examples(grids, goal.examples.outputs, goal.examples.origins)
        yield given.reduced(source, examples, backgrounds(grids)[0], partial(let, INPUT.data, image), bits)


def _on_parts(goal: Goal, hint: Term, source: str) -> Work:
    yield Step("parts of a hint", {source: 1, "delay": -2})
    parts = _entries(goal, closed_parts(hint)[-MAX_PARTS:])
    images, lists = ([one for one in parts if kind.accepts(kind_of(one.term, VARIABLES))] for kind in (IMAGE, LAYERS))
    try_images(goal, Candidates.of(images))
    start = partial(_head_start, [one.term for one in parts])
    if parts and "enumeration" not in goal.search.without:
        for role in (Role.OUTPUT, Role.FEATURE)[: 1 + goal.aligned]:
            yield enumerated(goal, role, start, **{source: 1})
    if goal.aligned:
        learn_and_paint(goal, _features(images), effort=1)
        for layers in [one for one in lists if manageable(goal.problem, one)][-MAX_SEGMENTATIONS:]:
            yield under(goal, layers.term, {source: 1})


def _head_start(parts: Sequence[Term], goal: Goal, role: Role) -> Enumeration:
    site = Site((), INPUT, (IMAGE,), "rule" if role is Role.FEATURE else "", VARIABLES, False)
    return Fillings(site, parts, goal.bank, goal.search.allowance)
