"""The full method: the order of its passes, cheap and likely ones first."""

from collections.abc import Callable, Iterable, Iterator

from kernel.dsl.store import ArenaFullError
from kernel.fit.problem import Problem
from kernel.fit.views import View, Viewer, flipped, other_backgrounds
from kernel.solver.ranking import Ranking
from kernel.solver.settings import Settings
from kernel.solver.workshop import Outlet, Workshop
from kernel.task import Task

FLIP_DISCOUNT = 4
"""A program that also fits the turned pairs has more evidence behind it."""

Plan = Callable[[Workshop], None]


def _quick(shop: Workshop) -> None:
    if not shop.problem.same_shape:
        shop.images()
    shop.paint(0, 0)


def _fair(shop: Workshop) -> None:
    shop.images()
    shop.select(3)
    shop.objects("PLAIN", False)
    shop.paint(1, 1)


def _thorough(shop: Workshop) -> None:
    shop.images()
    shop.select(6)
    shop.enumerate(10_000)
    shop.objects("PLAIN", True)
    shop.tie()
    shop.paint(2, 1)
    shop.second_round(2, 1, False)


class FullSearch:
    def __init__(self, task: Task, problem: Problem, ranking: Ranking, settings: Settings) -> None:
        self._task, self._problem, self._without = task, problem, settings.without
        self._shop = Workshop(problem, Outlet(ranking), settings.without)

    def _visit(self, views: Iterable[View], plan: Plan, discount: int = 0) -> None:
        for view in views:
            outlet = self._shop.outlet.through(view, discount)
            if outlet.max_bits > 10:
                with self._problem.scope.arena.temporary():
                    plan(Workshop(view.problem, outlet, self._without))

    def _views(self, turns: int, roles: int) -> list[View]:
        if "views" in self._without:
            return []
        viewer = Viewer(self._problem)
        return [
            *viewer.simplified("COLLAPSED"),
            *list(viewer.simplified("ROLES"))[:roles],
            *viewer.parts(),
            *other_backgrounds(self._problem),
            *list(viewer.simplified("FOCUSED"))[:roles],
            *list(viewer.simplified("FACING"))[:turns],
        ]

    def _flips(self, plan: Plan) -> None:
        if "flips" not in self._without:
            self._visit(flipped(self._problem, self._task.train, self._task.tests), plan, FLIP_DISCOUNT)

    def passes(self) -> Iterator[int]:
        """Run the passes. After each, the score at or under which an exact program ends the search."""
        shop = self._shop
        shop.images()
        yield 10
        shop.paint(0, 0)
        yield 16
        shop.select(4)
        shop.objects("PLAIN", False)
        shop.enumerate(3_000)
        shop.paint(1, 1)
        yield 22
        self._visit(self._views(2, 1), _quick)
        shop.tie()
        shop.paint(1, 0)
        shop.paint(0, 0, (1, 2))
        yield 26
        shop.second_round(2, 0, False)
        shop.select(14)
        shop.objects("FURTHER", False)
        shop.objects("PLAIN", True)
        shop.enumerate(20_000)
        shop.paint(2, 1)
        yield 32
        self._visit(self._views(3, 2), _fair)
        yield 36
        shop.second_round(3, 1, True)
        self._flips(_quick)
        shop.paint(1, 1, (1, 2, 3))
        yield 40
        shop.objects("FURTHER", True)
        shop.enumerate(80_000)
        shop.paint(2, 2)
        yield 45
        self._flips(_fair)
        self._visit(self._views(8, 4), _thorough)
        yield 50
        shop.enumerate(300_000)
        shop.paint(2, 2, (0, 1, 2, 3, 4))
        shop.second_round(8, 2, True)
        yield 1000
