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
from kernel.dsl.program import parse
from kernel.errors import UserError
from kernel.files.scoring import right_outputs, score_rows
from kernel.files.submission import GUESSES, Submission
from kernel.files.tasks import TaskSet
from kernel.grid import Grid
from kernel.pipeline.stored import Result
from kernel.report.curve import curve
from kernel.report.markup import CELL, STYLE, Html, guess_rows, rows_html, tag
from kernel.report.pictures import INKS, PAINTS, Picture, examples
from kernel.report.steps import trace
from kernel.solver.solution import Guess

VERDICTS = {"right": "✓ right", "wrong": "✗ wrong", "fitted": "≈ fitted but wrong", "unknown": "? no answer known"}
FILTERS = {"all": tuple(VERDICTS), "right": ("right",), "wrong": ("wrong", "fitted"), "fitted": ("fitted",)}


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
        body = tag(
            "body",
            tag("header", tag("div", tag("h1", self._title), self._scores()), self._curve()),
            tag("nav", self._filters(), tag("select", id="tasks", size=2, aria_label="Tasks")),
            tag("main", tag("noscript", "The tasks are drawn with JavaScript.")),
            *map(self._task, self._results),
            tag("script", Html(script)),
            class_="arc",
            data_looks=json.dumps({"cell": CELL, "paints": PAINTS, "inks": INKS}),
        )
        return f"<!doctype html>\n{tag('html', head, body, lang='en')}\n"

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
        search = Html('<input id="search" type="search" placeholder="id or program text" aria-label="Search">')
        return tag("div", *buttons, search, id="filters")

    def _task(self, id: str) -> Html:
        task, (_, outcome, seconds, _) = self._tasks.tasks[id], self._results[id]
        every = list(examples(task, self._tasks.answers.get(id, ())))
        verdict = VERDICTS[self._verdicts[id]]
        parts = [
            tag("h2", id, tag("small", f"{verdict} · {seconds:.2f} s · stopped: {outcome.error or outcome.stopped}")),
            rows_html((example.row() for example in every[: len(task.train)]), _placeholder),
        ]
        for test, guesses in zip(every[len(task.train) :], outcome.guesses, strict=True):
            parts.append(rows_html([test.row(), *guess_rows(guesses, test.output)], _placeholder))
            parts += self._programs(guesses, test.input, test.output)
        words = " ".join([id, *(guess.program for each in outcome.guesses for guess in each if not guess.fallback)])
        label = f"{verdict[0]} {id}"
        return tag("template", *parts, data_label=label, data_verdict=self._verdicts[id], data_words=words)

    def _programs(self, guesses: Sequence[Guess], grid: Grid, answer: Grid | None) -> list[Html]:
        """The steps of the guess that is `answer` are open, or else those of the first."""
        chosen = next(
            (each for each in guesses if answer is not None and np.array_equal(each.grid, answer)), guesses[0]
        )
        return [
            tag(
                "details",
                tag("summary", f"Guess {rank}, {guess.bits} bits, loss {guess.loss:.3g}: ", tag("code", guess.program)),
                self._steps(guess.program, grid),
                **({"open": ""} if guess is chosen else {}),
            )
            for rank, guess in enumerate(guesses, 1)
            if not guess.fallback
        ]

    def _steps(self, program: str, grid: Grid) -> Html:
        try:
            return rows_html(trace(parse(program), grid, self._arena).steps, _placeholder)
        except (ProgramError, UserError) as error:
            self.untraced += 1
            return tag("p", f"No steps: {error}")


def _placeholder(picture: Picture) -> Html:
    wrong = {"data_wrong": " ".join(map(str, picture.wrong))} if picture.wrong else {}
    return tag("canvas", data_rows=" ".join(picture.rows), **wrong)
