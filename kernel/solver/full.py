"""The full method: the order of its passes, cheap and likely ones first."""

import gc
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count, islice

from kernel.fit.problem import Problem
from kernel.fit.views import View, Viewer, flipped, other_backgrounds
from kernel.solver.islands import Islands
from kernel.solver.ranking import Ranking
from kernel.solver.settings import Settings
from kernel.solver.workshop import Outlet, Workshop
from kernel.task import Task

FLIP_DISCOUNT = 4
"""A program that also fits the turned pairs has more evidence behind it."""

LONGEST_SUFFICIENT = 80
"""A program that scores worse is too often wrong to end a search, however long that has run."""

Plan = Callable[[Workshop], None]


def _quick(shop: Workshop) -> None:
    if not shop.problem.same_shape:
        shop.images()
    shop.paint(0, 0)


def _fair(shop: Workshop) -> None:
    shop.images()
    shop.select(3)
    shop.objects("PLAIN", 0)
    shop.paint(1, 1)


def _keen(shop: Workshop) -> None:
    shop.images()
    shop.select(4)
    shop.objects("PLAIN", 1)
    shop.paint(2, 1)


def _thorough(shop: Workshop) -> None:
    shop.images()
    shop.select(6)
    shop.enumerate(10_000)
    shop.objects("PLAIN", 1)
    shop.tie()
    shop.paint(2, 1)
    shop.sweep(1)
    shop.rounds([2], 1)


def _visit(shop: Workshop, views: Iterable[View], plan: Plan, discount: int = 0) -> None:
    for view in views:
        inner = shop.viewing(view, discount)
        if inner.outlet.max_bits > 10:
            with shop.scratch():
                plan(inner)


def _evolved(islands: Islands, shop: Workshop) -> None:
    _fair(shop)
    islands.visit(shop)


class FullSearch:
    """`shallow`, `wider` and `deep` run the passes; after each they yield the score that is good enough to stop."""

    def __init__(self, task: Task, problem: Problem, ranking: Ranking, settings: Settings) -> None:
        self._task, self._problem, self._without = task, problem, settings.without
        self._shop = Workshop(problem, Outlet(ranking), settings.without)

    def _views(self, shop: Workshop, turns: int, others: int) -> list[View]:
        if "views" in self._without:
            return []
        viewer = Viewer(shop.problem)
        return [
            *viewer.simplified("COLLAPSED"),
            *islice(viewer.simplified("ROLES"), others),
            *viewer.parts(),
            *other_backgrounds(shop.problem),
            *islice(viewer.simplified("FOCUSED"), others),
            *islice(viewer.simplified("FACING"), turns),
        ]

    def _nested(self, shop: Workshop) -> None:
        _visit(shop, self._views(shop, 2, 1), _quick)

    def _flips(self, plan: Plan) -> None:
        if "flips" not in self._without:
            _visit(self._shop, flipped(self._problem, self._task.train, self._task.tests), plan, FLIP_DISCOUNT)

    def shallow(self) -> Iterator[int]:
        shop = self._shop
        shop.images()
        yield 10
        shop.paint(0, 0)
        yield 20
        shop.select(4)
        shop.objects("PLAIN", 0)
        shop.paint(1, 1)
        yield 28
        shop.select(14)
        shop.objects("PLAIN", 1)
        shop.paint(2, 1)
        yield 32
        shop.paint(0, 0, (1, 2))
        shop.rounds([2], 0)
        _visit(shop, self._views(shop, 2, 1), _quick)
        shop.tie()
        shop.paint(2, 0)
        yield 38
        shop.objects("FURTHER", 0)
        shop.paint(2, 1)
        shop.in_context(1)
        shop.sweep(0)
        yield 42
        shop.enumerate(3_000)
        shop.objects("FURTHER", 1)
        shop.paint(2, 2)
        yield 46
        shop.rounds([2], 1)
        self._flips(_quick)
        shop.paint(1, 1, (1, 2, 3))
        yield 48
        shop.objects("PLAIN", 2)
        shop.paint(2, 2)
        yield 50
        _visit(shop, self._views(shop, 3, 2), _fair)
        yield 54

    def wider(self) -> Iterator[int]:
        shop = self._shop
        shop.in_context(3)
        shop.enumerate(20_000)
        shop.paint(2, 2)
        shop.sweep(2)
        shop.resize()
        yield 58
        if "views" not in self._without:
            _visit(shop, Viewer(shop.problem).other_figures(), _keen)
        yield 60
        shop.rounds([4, 2, 1], 2)
        self._flips(_fair)
        shop.enumerate(40_000)
        shop.paint(2, 2)
        yield 62
        for place in range(1, 12):
            with shop.trial() as trial:
                trial.objects("PLAIN", 0, place)
                trial.paint(1, 1, (place,))
        yield 64
        _visit(shop, self._views(shop, 5, 3), _thorough)
        yield 66
        shop.rounds([6], 2)
        shop.rounds([4], 1, "FURTHER")
        shop.paint(2, 2, range(1, 5))
        yield 70
        shop.objects("FURTHER", 2)
        shop.paint(2, 2)
        _visit(shop, self._views(shop, 3, 2), self._nested)
        for place in (1, 2, 3):
            shop.objects("PLAIN", 1, place)
            shop.paint(2, 1, (place,))
        yield 74

    def deep(self, islands: Islands) -> Iterator[int]:
        """The open-ended part: evolution on the task and, every third turn, in one of its views."""
        shop, views = self._shop, self._views(self._shop, 5, 3)
        for turn in count(1):
            if not islands.enabled:
                if not shop.enumerate(40_000):
                    return
                shop.paint(2, 1, range(2 - shop.problem.same_shape))
            elif turn % 3 or not views:
                with shop.trial() as trial:
                    islands.visit(trial)
            else:
                _visit(shop, [views[turn // 3 % len(views)]], partial(_evolved, islands))
            self._problem.charge(1)
            gc.collect(0)  # The collector is off during a search, and this part has no end.
            yield min(74 + turn // 2, LONGEST_SUFFICIENT)
