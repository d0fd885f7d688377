"""Tasks, in ARC's JSON form. Test outputs are split from their tasks here, and never reach a search."""

import reprlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from kernel.files.submission import looks_like_formula
from kernel.grid import Grid, as_grid
from kernel.task import MAX_PAIRS, MAX_TESTS, Pair, Task

MAX_ID_LENGTH = 255

type Answers = dict[str, tuple[Grid, ...]]
"""The test outputs of each task, by its id."""


@dataclass
class TaskSet:
    tasks: dict[str, Task] = field(default_factory=dict)
    answers: Answers = field(default_factory=dict)
    rows: dict[str, int] = field(default_factory=dict)
    """How many rows of a submission each id is owed, whether or not its task could be read."""
    problems: list[tuple[str, str]] = field(default_factory=list)
    """An id, and one line about what is wrong with its task."""
    _origins: dict[str, object] = field(default_factory=dict, repr=False)

    def select(self, ids: Iterable[str]) -> "TaskSet":
        rows = {id: self.rows[id] for id in ids}
        return TaskSet(
            {id: self.tasks[id] for id in rows if id in self.tasks},
            {id: self.answers[id] for id in rows if id in self.answers},
            rows,
            [(id, problem) for id, problem in self.problems if id in rows or id not in self.rows],
        )

    def add(self, id: str, document: Any, origin: object, solutions: Any = None) -> None:
        """Take in one task, or note why not. `solutions` lists its test outputs, if they are kept apart."""
        try:
            self._claim(id, document, origin)
            task = self.tasks[id] = parse_task(document, id)
            if answers := parse_answers(document, solutions, len(task.tests)):
                self.answers[id] = answers
            if looks_like_formula(id):
                raise ValueError("a spreadsheet would run this id as a formula, so the CSV puts an apostrophe first")
        except ValueError as error:
            self.problems.append((id, f"{origin}: task {id[:MAX_ID_LENGTH]}: {error}"))

    def add_unreadable(self, id: str, problem: str) -> None:
        if is_usable_id(id):
            self.rows.setdefault(id, 1)
        self.problems.append((id, problem))

    def _claim(self, id: str, document: Any, origin: object) -> None:
        if not is_usable_id(id):
            raise ValueError(f"an id must have 1 to {MAX_ID_LENGTH} characters, all of them text")
        if id in self.rows:
            raise ValueError(f"left out, since a task in {self._origins.get(id, 'an unreadable file')} has the same id")
        self._origins[id] = origin
        tests = document.get("test") if isinstance(document, dict) else None
        self.rows[id] = min(len(tests), MAX_TESTS) if tests and isinstance(tests, list) else 1


def is_usable_id(id: str) -> bool:
    return 0 < len(id) <= MAX_ID_LENGTH and not any(unicodedata.category(char) in ("Cc", "Cs") for char in id)


def parse_task(document: Any, id: str = "task") -> Task:
    """The task in a JSON object, less its test outputs. Raises a ValueError that says what is wrong with it."""
    if not isinstance(document, dict):
        found = "a bare list" if isinstance(document, list) else reprlib.repr(document)
        raise ValueError(f'found {found}; a task is an object with "train" and "test" lists of pairs')
    train = tuple(
        Pair(_grid(pair, "input", f"training pair {number}"), _grid(pair, "output", f"training pair {number}"))
        for number, pair in enumerate(_pairs(document, "train", MAX_PAIRS), 1)
    )
    tests = _pairs(document, "test", MAX_TESTS)
    return Task(id, train, tuple(_grid(pair, "input", f"test pair {number}") for number, pair in enumerate(tests, 1)))


def parse_answers(document: Any, solutions: Any, count: int) -> tuple[Grid, ...]:
    if solutions is None:
        solutions = [pair.get("output") for pair in document["test"]]
        if not all(solutions):  # Absent, null or empty: the answer is withheld.
            return ()
    if not isinstance(solutions, list) or len(solutions) != count:
        raise ValueError(f"the solutions file must list {count} test outputs for it")
    return tuple(_grid({"output": rows}, "output", f"test pair {number}") for number, rows in enumerate(solutions, 1))


def _pairs(document: dict[str, Any], part: str, limit: int) -> list[Any]:
    pairs = document.get(part)
    if not isinstance(pairs, list) or not pairs:
        raise ValueError(f'"{part}" must be a list of one or more pairs')
    if len(pairs) > limit:
        raise ValueError(f'"{part}" has {len(pairs)} pairs, over the limit of {limit}')
    return pairs


def _grid(pair: Any, side: str, place: str) -> Grid:
    if not isinstance(pair, dict) or side not in pair:
        raise ValueError(f'{place} has no "{side}"')
    try:
        return as_grid(pair[side])
    except ValueError as error:
        raise ValueError(f"{place}, {side}: {error}") from error


def task_document(task: Task, answers: tuple[Grid, ...] = ()) -> dict[str, Any]:
    """The JSON form of a task, with its test outputs if they are given."""
    tests = [{"input": grid.tolist()} for grid in task.tests]
    for pair, answer in zip(tests, answers, strict=False):
        pair["output"] = answer.tolist()
    train = [{"input": pair.input.tolist(), "output": pair.output.tolist()} for pair in task.train]
    return {"train": train, "test": tests}
