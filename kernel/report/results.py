"""What the Python API returns: values that draw themselves in a notebook."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kernel.errors import printable
from kernel.files.tasks import parse_answers, parse_task, task_document
from kernel.grid import Grid
from kernel.pipeline.journal import decode_guess, decode_improvements, encode_guess, encode_improvements
from kernel.report.markup import Html, code, guessed_row, notebook_html, rows_html, svg, tag
from kernel.report.pictures import Row, examples
from kernel.report.scores import falling_score
from kernel.report.wording import duration, ending, found
from kernel.solver.solution import Guess, Solution
from kernel.task import Task

SOLUTION_FORMAT = 1


@dataclass(frozen=True, eq=False)
class LoadedTask(Task):
    answers: tuple[Grid, ...] = ()
    """The test outputs, if they are known. They are for drawing: the search gets the task without them."""

    @classmethod
    def of(cls, task: Task | dict[str, Any], id: str | None = None) -> "LoadedTask":
        """From a task or its JSON form. Raises a ValueError that says what is wrong with the latter."""
        if isinstance(task, Task):
            return cls(task.id if id is None else id, task.train, task.tests, getattr(task, "answers", ()))
        parsed = parse_task(task, "task" if id is None else id)
        return cls(parsed.id, parsed.train, parsed.tests, parse_answers(task, None, len(parsed.tests)))

    def without_answers(self) -> Task:
        return Task(self.id, self.train, self.tests)

    def __repr__(self) -> str:
        return f"<task {self.id!r}: {len(self.train)} training pairs, {len(self.tests)} tests>"

    def _repr_html_(self) -> str:
        return notebook_html(tag("b", self.id), rows_html((each.row() for each in examples(self, self.answers)), svg))


@dataclass(frozen=True, eq=False)
class TaskSolution(Solution):
    task: LoadedTask = field(repr=False)
    error: str | None = None
    """Why a worker's search failed, if it did. Then `stopped` is "failed", and there are no guesses."""

    def to_json(self) -> str:
        """One line, which holds the task too."""
        document = {
            "format": SOLUTION_FORMAT,
            "id": self.task.id,
            "stopped": self.stopped,
            "error": self.error,
            "seconds": float(self.seconds),
            "evaluations": int(self.evaluations),
            **encode_improvements(self.improvements),
            "guesses": [list(map(encode_guess, guesses)) for guesses in self.guesses],
            "task": task_document(self.task, self.task.answers),
        }
        return json.dumps(document, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> "TaskSolution":
        """The inverse of `to_json`. It runs no program. Any other text raises a ValueError."""
        try:
            document = json.loads(text)
            if document["format"] != SOLUTION_FORMAT:
                raise ValueError(f"its format is not {SOLUTION_FORMAT}")
            task = LoadedTask.of(document["task"], str(document["id"]))
            guesses = tuple(tuple(map(decode_guess, each)) for each in document["guesses"])
            if len(guesses) != len(task.tests):
                raise ValueError(f"it has guesses for {len(guesses)} of {len(task.tests)} test inputs")
            spent = float(document["seconds"]), int(document["evaluations"])
            improvements = decode_improvements(document)
            return cls(guesses, str(document["stopped"]), *spent, task, document["error"], improvements=improvements)
        except KeyError as error:
            raise ValueError(f"not a solution: it has no {error}") from None
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise ValueError(f"not a solution: {error}") from None

    def _repr_html_(self) -> str:
        parts = [tag("b", f"{self.task.id}: {duration(self.seconds)}, {ending(self.stopped, self.error)}")]
        tests = list(examples(self.task, self.task.answers))[len(self.task.train) :]
        for test, guesses in zip(tests, self.guesses, strict=True):
            parts += [rows_html([guessed_row(test, guesses)], svg), tag("ol", *map(_item, guesses))]
        return notebook_html(*parts, falling_score(self.improvements, self.seconds))


def _item(guess: Guess) -> Html:
    about = filter(None, (f"confidence {guess.confidence:.2f}", found(guess.finder, guess.found_at)))
    return tag("li", f"{', '.join(about)}: ", code(guess.program))


@dataclass(frozen=True)
class Explanation:
    steps: Sequence[Row]

    def __repr__(self) -> str:
        lines = ("  " * step.depth + step.title + (f"  ({step.about})" if step.about else "") for step in self.steps)
        return "\n".join(map(printable, lines))

    def _repr_html_(self) -> str:
        return notebook_html(rows_html(self.steps, svg))
