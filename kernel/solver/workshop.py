"""The passes that work on one problem. Each hands the programs that it finds to `offer`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from kernel.bank.bank import Entry, entry
from kernel.dsl.store import ArenaFullError
from kernel.dsl.terms import GRID, INPUT, Term, call, let
from kernel.fit import sweeps, ties
from kernel.fit.bitsets import Reading, count
from kernel.fit.canvases import Gallery
from kernel.fit.cell_recipes import LEVELS
from kernel.fit.cells import Easel, Fit, Painter
from kernel.fit.crowd import manageable
from kernel.fit.learner import Effort, RuleList
from kernel.fit.objects import add_object_rules, segmentations
from kernel.fit.problem import Problem, values_of
from kernel.fit.rivals import rival_lists
from kernel.fit.selection import arrangements, selections
from kernel.fit.tables import tables
from kernel.fit.views import View
from kernel.solver.ranking import Ranking, error_bits

_ON_INPUT = 0
EFFORTS = (
    Effort(deep=5, shallow=16, beam=3, rules=3, lists=2),
    Effort(deep=8, shallow=30, beam=4, rules=4, lists=3),
    Effort(deep=14, shallow=60, beam=6, rules=6, lists=5),
)


@dataclass(frozen=True)
class Outlet:
    """The way from a problem's programs to the task's ranking."""

    ranking: Ranking
    wraps: tuple[Callable[[Term], Term], ...] = ()
    bits: int = 0
    discount: int = 0

    def through(self, view: View, discount: int = 0) -> "Outlet":
        return Outlet(self.ranking, (view.wrap, *self.wraps), self.bits + view.bits, self.discount + discount)

    @property
    def max_bits(self) -> int:
        """Beyond this length, a program would not displace what is known."""
        return int(1.2 * self.ranking.shortest_exact) + 12 - self.bits

    def offer(self, fit: Fit) -> None:
        if self.ranking.worth(fit.bits + self.bits, fit.errors):
            term = fit.term
            for wrap in self.wraps:
                term = wrap(term)
            self.ranking.offer(term, self.discount)
            self.ranking.charge(1)


class Workshop:
    def __init__(self, problem: Problem, outlet: Outlet, without: tuple[str, ...]) -> None:
        self.problem, self.outlet, self._without = problem, outlet, without
        self._easels: dict[int, Easel] = {}
        self._partials: dict[Term, Fit] = {}
        """Programs that are right as far as they go."""

    @cached_property
    def gallery(self) -> Gallery:
        return Gallery(self.problem)

    @contextmanager
    def scratch(self) -> Iterator[None]:
        """A part of the search whose values are dropped afterwards, and which may run out of memory."""
        with suppress(ArenaFullError), self.problem.scope.arena.temporary():
            yield

    def annex(self) -> "Workshop":
        """An empty workshop for the same problem, for work whose results need not be kept."""
        return Workshop(self.problem, self.outlet, self._without)

    def viewing(self, view: View, discount: int = 0) -> "Workshop":
        return Workshop(view.problem, self.outlet.through(view, discount), self._without)

    @contextmanager
    def trial(self) -> Iterator["Workshop"]:
        """A copy to work on, in a `scratch`."""
        fork, gallery = self.annex(), self.gallery
        with self.scratch():
            fork.gallery, fork._easels = gallery.fork(), {key: one.fork() for key, one in self._easels.items()}
            yield fork

    def hang(self, images: list[Entry]) -> None:
        for fit in self.gallery.hang(images):
            self.outlet.offer(fit)

    def easel(self, place: int) -> Easel | None:
        """The easel on the canvas at `place` by promise. For a same-shape problem, the input comes first."""
        same_shape = self.problem.same_shape
        if same_shape and not place:
            if _ON_INPUT not in self._easels:
                self._easels[_ON_INPUT] = Easel(self.problem, entry(self.problem.scope, INPUT))
            return self._easels[_ON_INPUT]
        canvases = [] if "canvases" in self._without else self.gallery.canvases()
        canvases = [one for one in canvases if one.term.op != "name"] if same_shape else canvases
        if place - same_shape >= len(canvases):
            return None
        canvas = canvases[place - same_shape]
        if canvas.value not in self._easels:
            self._easels[canvas.value] = self.gallery.easel(canvas)
        self.gallery.lend(self._easels[canvas.value])
        return self._easels[canvas.value]

    def images(self) -> None:
        """Whole images: the seeds, and those adapted or arranged to the outputs' sizes."""
        self.hang(self.gallery.seeds)
        if not self.problem.same_shape and "canvases" not in self._without:
            self.hang(self.gallery.adapted())
        if not self.problem.same_shape and "selection" not in self._without:
            self.hang(arrangements(self.problem, self.gallery.scope, self.gallery.bank["SMALL"]))

    def enumerate(self, applications: int) -> bool:
        """Enumerate further. Returns whether that found anything."""
        if "enumeration" in self._without:
            return False
        images = self.gallery.enumeration.advance(applications)
        self.hang(images)
        if self.problem.same_shape and (easel := self.easel(0)):
            for useful, reading in easel.useful(images, 60):
                easel.add(useful, reading)
        return bool(images)

    def resize(self) -> None:
        """Paint on enumerated images that lack the outputs' sizes, by bringing them there."""
        if not self.problem.same_shape and "canvases" not in self._without:
            with self.trial() as trial:
                trial.hang(trial.gallery.resized())
                trial.paint(2, 1, range(4))

    def select(self, limit: int) -> None:
        """Learn which object is the output, under up to `limit` segmentations."""
        if self.problem.same_shape or "selection" in self._without:
            return
        scope = self.gallery.scope
        usable = (one for one in self.gallery.bank["LAYERS"] if manageable(scope, one, self.problem.pairs))
        for layers in islice(usable, limit):
            self.hang([entry(scope, term) for term in selections(self.problem, scope, layers)])

    def paint(self, level: int, effort: int, places: Iterable[int] = (0,)) -> None:
        """Cell rules, with the features up to `level`."""
        for place in places:
            if easel := self.easel(place):
                self.paint_on(easel, level, effort)

    def paint_on(self, easel: Easel, level: int, effort: int) -> None:
        if not easel.wrong.any():
            return
        easel.add_pools(name for names in LEVELS[: level + 1] for name in names)
        painter = Painter(easel)
        for table in tables(painter) if effort and "tables" not in self._without else ():
            term = easel.close(call("overlay", GRID, table.term))
            self.outlet.offer(Fit(term, easel.canvas.bits + table.bits, 0))
        lists = painter.lists(EFFORTS[effort], self.outlet.max_bits - easel.canvas.bits)
        lists.sort(key=lambda state: state.bits + error_bits(state.errors))
        exact, inexact = ([state for state in lists if bool(state.errors) == wrong] for wrong in (False, True))
        for state in chain(exact[:6], inexact[:2], *(rival_lists(painter, best) for best in exact[:2])):
            self.outlet.offer(painter.fit(state))
            self.problem.charge(20)
        self._keep_partials(painter, inexact)

    def _keep_partials(self, painter: Painter, inexact: list[RuleList]) -> None:
        """Note what is left for evolution to aim at, and the short lists that a second round can start from."""
        if on_canvas := [state for state in inexact if state.wanted.any() and not state.default]:
            most = count(painter.easel.wrong)
            painter.easel.left = min(on_canvas, key=lambda state: state.bits + 120 * state.errors / most).wanted
        for state in inexact:
            if 0 < len(state.rules) <= 2 and not any(rule.slips for rule in state.rules):
                fit = painter.fit(state)
                self._partials[fit.term] = fit

    def tie(self) -> None:
        """Add what tied rules paint to the features."""
        if "ties" not in self._without and (easel := self.easel(0)):
            for loop in (ties.by_turn, ties.by_colour):
                easel.add([entry(easel.scope, term) for term in ties.tied_rules(easel, *loop(easel))], Reading.IMAGE)

    def sweep(self, effort: int) -> None:
        """Cell rules that build on their own paint, in each of the four directions."""
        if "sweeps" in self._without or not (easel := self.easel(0)):
            return
        for earlier in sweeps.WAYS:
            with self.scratch():
                fork, view = sweeps.swept(easel, earlier)
                self.viewing(view).paint_on(fork, 0, effort)

    def objects(self, pool: str, level: int, place: int = 0) -> None:
        """Add what object rules paint to the features, under the segmentations of `pool`."""
        if easel := self.easel(place):
            self._objects(easel, pool, level)

    def _objects(self, easel: Easel, pool: str, level: int) -> None:
        if "objects" in self._without or not easel.wrong.any():
            return
        with_coats = level > 0 and "coats" not in self._without
        for layers in segmentations(easel, pool):
            with suppress(ArenaFullError):  # Many large objects can fill the arena, and other passes may still succeed.
                add_object_rules(easel, layers, lambda jury: jury.actions(level), easel.wrong, with_coats)

    def in_context(self, limit: int) -> None:
        """Object and cell rules on the best canvases, which read the whole input and not just the canvas."""
        if self.problem.same_shape or {"canvases", "context"} & set(self._without):
            return
        for canvas in self.gallery.canvases()[:limit]:
            with self.scratch():
                easel, later = self.gallery.easel(canvas, whole=True), self.annex()
                later._objects(easel, "PLAIN", 1)
                later.paint_on(easel, 1, 1)

    def rounds(self, limits: Sequence[int], level: int, pool: str = "PLAIN") -> None:
        """Fit again on what the best partial programs make. Each of the `limits` is a round from so many of them."""
        if "rounds" in self._without or not self._partials or not limits:
            return
        most = max(fit.errors for fit in self._partials.values())
        done: set[int] = set()
        for fit in sorted(self._partials.values(), key=lambda fit: fit.bits + 50 * fit.errors / most):
            if len(done) == limits[0]:
                break
            if fit.errors in done or fit.bits + 10 > self.outlet.max_bits:
                continue
            done.add(fit.errors)
            with self.scratch():
                canvas = Entry(self.problem.scope.value(fit.term), fit.bits, fit.term)
                if not len(self.problem.sized_right(values_of([canvas]))):
                    continue
                easel, later = Easel(self.problem, canvas), self.annex()
                self._repeat(fit)
                if level:
                    later._objects(easel, pool, level - 1)
                later.paint_on(easel, level, level // 2)
                later.rounds(limits[1:], level)

    def _repeat(self, fit: Fit) -> None:
        """Apply a partial program until nothing changes."""
        if self.problem.same_shape:
            self.outlet.offer(Fit(call("repeat", INPUT, let("input", GRID, fit.term)), fit.bits + 4, 0))
