"""A run as one HTML file. Each task waits in a template, and `page.js` paints the one that is chosen."""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Mapping, Sequence
from importlib.resources import files

import numpy as np

from kernel.dsl.arena import Arena
from kernel.dsl.parser import ProgramError
from kernel.dsl.program import Program, parse
from kernel.dsl.simplify import simplify
from kernel.errors import UserError
from kernel.files.scoring import right_outputs, score_rows
from kernel.files.submission import GUESSES, Submission
from kernel.files.tasks import TaskSet
from kernel.grid import Grid
from kernel.pipeline.stored import Result
from kernel.report.curve import curve
from kernel.report.markup import CELL, DIGIT, STYLE, Html, code, figure, guessed_row, rows_html, tag
from kernel.report.pictures import INKS, PAINTS, Example, Picture, examples
from kernel.report.scores import falling_score
from kernel.report.steps import trace
from kernel.report.wording import duration, ending, found
from kernel.solver.solution import Guess

VERDICTS = {"right": "✓ right", "wrong": "✗ wrong", "fitted": "≈ fitted but wrong", "unknown": "? no answer known"}
FILTERS = {"all": tuple(VERDICTS), "right": ("right",), "wrong": ("wrong", "fitted"), "fitted": ("fitted",)}
LEGEND = {
    "0 to 9": "A cell's colour. In a step, a cell may also hold a count or a distance.",
    "a dot": "A transparent cell, which becomes black in the result.",
    "a white frame": "A wrong cell: it differs from the expected grid.",
    "3x4 at 2,5": "Height and width, then the row and column of the top left corner, from 0.",
    "confidence": "The solver's own estimate of the chance that the guess is right.",
    "bits": "The program's length, plus what it costs to correct its errors. Fewer is better.",
    "loss": "The share of cells that the program gets wrong on the training pairs; above 1 for a wrong size.",
    "found by": "The part of the search that first gave the program, its step in brackets, and after "
    '"via" the reductions that led from the task to its goal. The time is the task\'s CPU time until then.',
    "best score": "The fewest bits of any guess so far; with several tests, for the one that has the most.",
    "fitted but wrong": "A program reproduces every training pair, and yet misses a test.",
    "fallback": "A grid that fills a place for which the search found no guess.",
    "#1, #2": "Steps that the program does not name. Those with a blue bar are inside a loop.",
}


class Page:
    def __init__(self, title: str, tasks: TaskSet, results: Mapping[str, Result]) -> None:
        self._title, self._tasks, self._results = title, tasks.select(results), results
        self._submission: Submission = {
            (id, index): tuple(guess.grid for guess in guesses)
            for id, result in results.items()
            for index, guesses in enumerate(result.outcome.guesses)
        }
        self._right = right_outputs(self._submission, self._tasks.answers, GUESSES)
        self._verdicts = {id: self._verdict(id) for id in results}
        self._arena = Arena()
        self.untraced = 0
        """How many programs could not be shown step by step."""

    def _verdict(self, id: str) -> str:
        if id not in self._tasks.answers:
            return "unknown"
        missed = [
            each for index, each in enumerate(self._results[id].outcome.guesses) if (id, index) not in self._right
        ]
        if not missed:
            return "right"
        return "fitted" if any(guess.loss == 0 for guesses in missed for guess in guesses) else "wrong"

    def html(self) -> str:
        style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
        head = tag(
            "head",
            Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
            Html(f'<meta http-equiv="Content-Security-Policy" content="{policy}">'),
            tag("title", self._title),
            tag("style", Html(STYLE + style)),
        )
        help = tag("button", "How to read this page", id="help")
        body = tag(
            "body",
            tag("header", tag("div", tag("h1", self._title), self._time()), self._scores(), self._curve()),
            tag("nav", self._filters(), tag("select", id="tasks", size=2, aria_label="Tasks"), help),
            tag("div", tag("main", tag("noscript", "The tasks are drawn with JavaScript.")), _legend(), id="pane"),
            *map(self._task, self._results),
            tag("script", Html(script)),
            class_="arc",
            data_looks=json.dumps({"cell": CELL, "digit": DIGIT, "paints": PAINTS, "inks": INKS}),
        )
        return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"

    def _time(self) -> Html:
        total = sum(result.spent for result in self._results.values())
        return tag("p", f"CPU time: {duration(total)} in all, {duration(total / len(self._results))} a task")

    def _scores(self) -> Html:
        if not self._tasks.answers:
            return tag("p", "No test outputs are known, so there is no score.")
        rows = score_rows(self._submission, self._tasks.answers).items()
        lines = (tag("tr", tag("th", name), *(tag("td" if name else "th", x) for x in cells)) for name, cells in rows)
        return tag("table", *lines)

    def _curve(self) -> Html:
        if self._tasks.answers:
            ids, what = [id for id, verdict in self._verdicts.items() if verdict == "right"], "right"
        else:
            ids, what = [id for id, each in self._results.items() if each.outcome.is_confident], "confident"
        longest = max(result.seconds for result in self._results.values())
        return curve([self._results[id].seconds for id in ids], longest, f"Tasks {what}, by the CPU time each took")

    def _filters(self) -> Html:
        counts = Counter(self._verdicts.values())
        buttons = [
            tag(
                "button",
                f"{VERDICTS.get(name, name)} ({sum(counts[verdict] for verdict in verdicts)})",
                id=f"show-{name}",
                data_verdicts=" ".join(verdicts),
            )
            for name, verdicts in FILTERS.items()
        ]
        search = Html(
            '<input id="search" type="search" autocomplete="off" placeholder="id or program text" aria-label="Search">'
        )
        return tag("div", *buttons, search, id="filters")

    def _task(self, id: str) -> Html:
        """The tests come first, so that a guess and the expected grid show without scrolling."""
        task, result = self._tasks.tasks[id], self._results[id]
        every = list(examples(task, self._tasks.answers.get(id, ())))
        tests = list(zip(every[len(task.train) :], result.outcome.guesses, strict=True))
        verdict, ended = VERDICTS[self._verdicts[id]], ending(result.outcome.stopped, result.outcome.error)
        parts = [
            tag("h2", id, " ", tag("small", f"{verdict} · {duration(result.spent)} · {ended}")),
            *(_comparison(*each) for each in tests),
            rows_html((example.row() for example in every[: len(task.train)]), _placeholder),
            falling_score(result.improvements, result.spent),
            *(section for each in tests for section in self._programs(*each)),
        ]
        return tag("template", *parts, data_id=id, data_label=f"{verdict[0]} {id}", data_verdict=self._verdicts[id])

    def _programs(self, test: Example, guesses: Sequence[Guess]) -> list[Html]:
        """The steps of the right guess are open, or else those of the first."""
        right = (each for each in guesses if test.output is not None and np.array_equal(each.grid, test.output))
        chosen, sections = next(right, guesses[0]), []
        for rank, guess in enumerate(guesses, 1):
            if not guess.fallback:
                text, steps = self._steps(guess.program, test.input)
                title = tag("h3", f"{test.title}, guess {rank} ", _figures(guess))
                folded = tag("details", tag("summary", "Steps"), steps, **({"open": ""} if guess is chosen else {}))
                copy = tag("button", "Copy", class_="copy")
                finder = found(guess.finder, guess.found_at)
                about = finder and tag("p", finder, class_="finder")
                sections.append(tag("section", copy, title, about, code(text, class_="program"), folded))
        return sections

    def _steps(self, text: str, grid: Grid) -> tuple[str, Html]:
        """The program simplified, as an older run's is not yet, and its steps."""
        try:
            program = Program(simplify(parse(text).term))
            text = str(program)
            return text, rows_html(trace(program, grid, self._arena).steps, _placeholder)
        except (ProgramError, UserError) as error:
            self.untraced += 1
            return text, tag("p", f"No steps: {error}")


def _comparison(test: Example, guesses: Sequence[Guess]) -> Html:
    """One row, which shrinks to fit: a wrapped guess could not be compared with the expected grid."""
    figures = (figure(picture, _placeholder) for picture in guessed_row(test, guesses).pictures)
    return tag("div", tag("code", test.title), tag("div", *figures, class_="comparison"), class_="test")


def _figures(guess: Guess) -> Html:
    texts = {"confidence": f"confidence {guess.confidence:.2f}, ", "bits": f"{guess.bits} bits, "}
    texts["loss"] = f"loss {guess.loss:.3g}"
    return tag("small", *(tag("span", text, title=LEGEND[word]) for word, text in texts.items()))


def _legend() -> Html:
    entries = (part for word, meaning in LEGEND.items() for part in (tag("dt", word), tag("dd", meaning)))
    return tag("footer", tag("h3", "How to read this page"), tag("dl", *entries), id="legend")


def _placeholder(picture: Picture) -> Html:
    """Rows are apart by spaces; their cells by commas, if a number has several digits."""
    wrong = {"data_wrong": " ".join(map(str, picture.wrong))} if picture.wrong else {}
    rows = (row if isinstance(row, str) else ",".join(row) + "," for row in picture.rows)
    return tag("canvas", data_rows=" ".join(rows), **wrong)
