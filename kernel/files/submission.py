"""Kaggle's two submission formats: CSV with three guesses, and JSON with two."""

import io
import json
import re
import reprlib
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from kernel.errors import UserError
from kernel.files.disk import parse_json, read_text
from kernel.grid import Grid, as_grid

GUESSES = 3
JSON_GUESSES = 2

Submission = dict[tuple[str, int], tuple[Grid, ...]]
"""The guesses, best first, for each task id and index of a test input."""

NO_GRID: Grid = np.zeros((0, 0), dtype=np.uint8)
"""Keeps the place of a guess that could not be read, and equals no answer."""

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_HEADER = re.compile(r"^.*?\boutput_id\b.*$", re.IGNORECASE | re.MULTILINE)
_OUTPUT_ID = re.compile(r"(.+)_([0-9]{1,4})")
_DIGITS = bytes.maketrans(b"0123456789", bytes(range(10)))


def looks_like_formula(id: str) -> bool:
    return _FORMULA.match(id) is not None


def csv_text(submission: Submission) -> str:
    import pandas as pd  # Slow to import, and JSON does without it.

    rows = [
        (("'" if looks_like_formula(id) else "") + f"{id}_{index}", " ".join(map(_grid_text, guesses)))
        for (id, index), guesses in sorted(submission.items())
    ]
    return str(pd.DataFrame(rows, columns=["output_id", "output"]).to_csv(index=False, lineterminator="\n"))


def _grid_text(grid: Grid) -> str:
    return "|" + "".join(f"{row.tobytes().decode()}|" for row in grid + np.uint8(ord("0")))


def json_text(submission: Submission) -> str:
    tasks: dict[str, list[dict[str, Any]]] = {}
    for (id, _), guesses in sorted(submission.items()):
        attempts = {f"attempt_{rank}": grid.tolist() for rank, grid in enumerate(guesses[:JSON_GUESSES], 1)}
        tasks.setdefault(id, []).append(attempts)
    return json.dumps(tasks, separators=(",", ":")) + "\n"


def read_submission(path: Path) -> tuple[Submission, list[str]]:
    """A submission in either format, and one line for each row or guess in it that cannot be read."""
    text = read_text(path)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    problems: list[str] = []
    rows = _json_rows(text, path, problems) if is_json else _csv_rows(text, path, problems)
    parse: Callable[[Any], Grid] = as_grid if is_json else _parse_grid
    submission: Submission = {}
    for id, index, guesses in rows:
        place = f"{path}: task {id}, test input {index + 1}"
        if (id, index) in submission:
            raise UserError(f"{place}: two rows answer it")
        grids = []
        for rank, guess in enumerate(guesses[:GUESSES], 1):
            try:
                grids.append(NO_GRID if guess is None else parse(guess))
            except ValueError as error:
                grids.append(NO_GRID)
                problems.append(f"{place}, guess {rank}: {error}")
        submission[id, index] = tuple(grids)
    return submission, problems


def _json_rows(text: str, path: Path, problems: list[str]) -> Iterator[tuple[str, int, list[Any]]]:
    document = parse_json(text, path)
    if not isinstance(document, dict):
        raise UserError(f"{path}: a JSON submission is an object that maps task ids to lists of attempts")
    names = [f"attempt_{rank}" for rank in range(1, GUESSES + 1)]
    for id, tests in document.items():
        if not isinstance(tests, list) or not all(isinstance(test, dict) and test.keys() & names for test in tests):
            problems.append(f'{path}: task {id}: expected a list of objects with "attempt_1" and "attempt_2"')
            continue
        for index, test in enumerate(tests):
            yield id, index, [test.get(name) for name in names[: max(JSON_GUESSES, len(test))]]


def _csv_rows(text: str, path: Path, problems: list[str]) -> Iterator[tuple[str, int, list[Any]]]:
    for output_id, output in _csv_cells(text, path):
        if output_id.startswith("'") and looks_like_formula(output_id):
            output_id = output_id[1:]
        if match := _OUTPUT_ID.fullmatch(output_id.rstrip()):
            yield match[1], int(match[2]), output.split()
        elif output_id.strip() or output.strip():
            problems.append(f"{path}: the output_id {reprlib.repr(output_id)} is not a task id, _ and a test index")


def _csv_cells(text: str, path: Path) -> Iterator[tuple[str, str]]:
    """The two columns, as text. A spreadsheet may have added rows or columns, or changed the separator."""
    import pandas as pd

    text = "\n".join(re.split(r"\r\n?", text))
    missing = UserError(f"{path}: no header with the columns output_id and output")
    if not (header := _HEADER.search(text)):
        raise missing
    body, separator = io.StringIO(text[header.start() :]), max(",;\t", key=header[0].count)
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):
            table = pd.read_csv(body, sep=separator, dtype=str, keep_default_na=False, index_col=False)
    except pd.errors.ParserWarning as error:
        raise UserError(f"{path}: rows have more cells than the header; guesses share one cell") from error
    except ValueError as error:
        raise UserError(f"{path}: not valid CSV: {str(error).strip()}") from error
    table = table.rename(columns=lambda name: name.strip().lower())
    if any(list(table.columns).count(name) != 1 for name in ("output_id", "output")):
        raise missing
    return zip(table["output_id"], table["output"], strict=True)


def _parse_grid(text: str) -> Grid:
    if not re.fullmatch(r"[0-9|]+", text) or "|" not in text:
        raise ValueError(f"{reprlib.repr(text)} is not a grid written like |12|34|")
    return as_grid([list(row) for row in text.encode().strip(b"|").translate(_DIGITS).split(b"|")])
