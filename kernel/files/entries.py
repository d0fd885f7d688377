"""Reading anyone's submission, entry by entry, so that a bad one costs only itself."""

import csv
import io
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kernel.errors import UserError
from kernel.files.disk import explained, parse_json, read_json, read_text, suffix_of, unzipped
from kernel.files.submission import GUESSES, JSON_GUESSES, SUBMISSIONS, Submission, looks_like_formula
from kernel.grid import Grid, as_grid

NO_GRID: Grid = np.zeros((0, 0), dtype=np.uint8)
"""Keeps the place of a guess that could not be read, and equals no answer."""

_ATTEMPTS = [f"attempt_{rank}" for rank in range(1, GUESSES + 1)]
_HARNESS_SCORES = "results.json"
_COLUMNS = ("output_id", "output")
_HEADER = re.compile(r"^.*?\boutput_id\b.*$", re.IGNORECASE | re.MULTILINE)
_OUTPUT_ID = re.compile(r"(.+)_([0-9]{1,4})")
_MAX_INDEX = 9999
_DIGITS = bytes.maketrans(b"0123456789", bytes(range(10)))


class Entry(NamedTuple):
    """The guesses for one test input, as the file has them."""

    id: str
    test: int
    guesses: list[Any]
    parse: Callable[[Any], Grid]


def read_submission(path: Path, tests: Mapping[str, int] | None = None) -> tuple[Submission, list[str]]:
    """A submission in any format, and one line for each fault in it.

    `tests` has the number of test inputs of each task that is expected. With it, an id loses the spaces around it
    unless its task has them too, and a task with too few or too many entries is a fault.
    """
    problems: list[str] = []
    submission: Submission = {}
    for id, index, guesses, parse in _entries(path, problems):
        id = id if tests is None or id in tests else id.strip()
        place = f"{path}: task {id}, test input {index + 1}"
        if (id, index) in submission:
            problems.append(f"{place}: two entries answer it, and only the first is read")
            continue
        grids = []
        for rank, guess in enumerate(guesses[:GUESSES], 1):
            try:
                grids.append(NO_GRID if guess is None else parse(guess))
            except ValueError as error:
                grids.append(NO_GRID)
                problems.append(f"{place}, guess {rank}: {error}")
        submission[id, index] = tuple(grids)
    problems += (f"{path}: {problem}" for problem in _miscounted(submission, tests or {}))
    return submission, list(dict.fromkeys(problems))


def _miscounted(submission: Submission, tests: Mapping[str, int]) -> Iterator[str]:
    indexes: dict[str, list[int]] = {}
    for id, index in submission:
        if id in tests:
            indexes.setdefault(id, []).append(index)
    for id, found in indexes.items():
        if len(found) != tests[id]:
            entries = "1 entry" if len(found) == 1 else f"{len(found)} entries"
            yield f"task {id} has {entries} for {tests[id]} test{'s' * (tests[id] > 1)}, so they may be out of place"
        elif max(found) >= tests[id]:
            yield f"task {id} has no test with the index {max(found)}: tests are numbered from 0"


def _entries(path: Path, problems: list[str]) -> Iterator[Entry]:
    with explained("read", path):
        if path.is_dir():
            written = [path / name for name in SUBMISSIONS if (path / name).is_file()]
            return _entries(written[0], problems) if written else _folder_entries(path, problems)
    text = read_text(path)
    if suffix_of(path) != ".json" and not text.lstrip().startswith("{"):
        return _csv_entries(text, path, problems)
    if not isinstance(document := parse_json(text, path), dict):
        raise UserError(f"{path}: expected an object that maps task ids to attempts, or the folder of a file a task")
    return (entry for id, tests in document.items() for entry in _json_entries(id, tests, path, problems))


def _folder_entries(folder: Path, problems: list[str]) -> Iterator[Entry]:
    """A file for each task, as ARC Prize's benchmarking harness writes them."""
    paths = sorted(folder.glob("[!.]*"))
    files = [path for path in paths if suffix_of(path) == ".json" and path.name != _HARNESS_SCORES]
    if not files:
        raise UserError(f"{folder}: neither a submission nor files of attempts (*.json) are directly in it")
    problems += (f"{path}: a folder within the attempts is not read" for path in paths if path.is_dir())
    for path in files:
        try:
            yield from _json_entries(unzipped(path).stem, read_json(path), folder, problems)
        except UserError as error:
            problems.append(str(error))


def _json_entries(id: str, tests: Any, path: Path, problems: list[str]) -> Iterator[Entry]:
    if not isinstance(tests, list) or not tests:
        problems.append(f"{path}: task {id}: expected a list with an entry for each test, not {reprlib.repr(tests)}")
        return
    for position, test in enumerate(tests):
        attempts = test if isinstance(test, dict) else {}
        if unread := [name for name in attempts if name not in _ATTEMPTS and re.match(r"(?i)\s*attempt\W?_?\d", name)]:
            rule = f"attempts are numbered from 1, as {', '.join(_ATTEMPTS)}"
            problems += (f"{path}: {reprlib.repr(name)} is not read: {rule}" for name in unread)
        elif not attempts.keys() & _ATTEMPTS:
            place = f"{path}: task {id}, test input {position + 1}"
            problems.append(f'{place}: expected an object with "attempt_1" and "attempt_2"')
        guesses = [attempts.get(name) for rank, name in enumerate(_ATTEMPTS) if rank < JSON_GUESSES or name in attempts]
        yield Entry(id, next(_stated_indexes(guesses), position), guesses, _attempt_grid)


def _stated_indexes(attempts: list[Any]) -> Iterator[int]:
    """The harness notes which test an attempt answers, and its scorer goes by that before the order."""
    for attempt in attempts:
        match attempt:
            case {"metadata": {"pair_index": int(index)}} if 0 <= index <= _MAX_INDEX:
                yield index


def _attempt_grid(attempt: Any) -> Grid:
    return as_grid(attempt.get("answer") if isinstance(attempt, dict) else attempt)


def _csv_entries(text: str, path: Path, problems: list[str]) -> Iterator[Entry]:
    for output_id, output in _csv_cells(text, path, problems):
        if output_id.startswith("'") and looks_like_formula(output_id):
            output_id = output_id[1:]
        if match := _OUTPUT_ID.fullmatch(output_id.rstrip()):
            yield Entry(match[1], int(match[2]), output.split(), _text_grid)
        elif output_id.strip() or output.strip():
            problems.append(f"{path}: the output_id {reprlib.repr(output_id)} is not a task id, _ and a test index")


def _csv_cells(text: str, path: Path, problems: list[str]) -> Iterator[tuple[str, str]]:
    """The two columns. A spreadsheet may have added rows or columns, or changed the separator."""
    text = re.sub(r"\r\n?", "\n", text)
    missing = UserError(f"{path}: no header with the columns output_id and output")
    if not (header := _HEADER.search(text)):
        raise missing
    rows = csv.reader(io.StringIO(text[header.start() :]), delimiter=max(",;\t", key=header[0].count), strict=True)
    try:
        names = [name.strip().lower() for name in next(rows)]
        if any(names.count(name) != 1 for name in _COLUMNS):
            raise missing
        for row in rows:
            cells = dict(zip(names, row, strict=False))
            output_id, output = (cells.get(name, "") for name in _COLUMNS)
            if "".join(row[len(names) :]).strip():
                problems.append(f"{path}: the row {output_id} has more cells than the header; guesses share one cell")
            yield output_id, output
    except csv.Error as error:
        line = text.count("\n", 0, header.start()) + rows.line_num
        raise UserError(f"{path}, line {line}: not valid CSV: {error}; is a quote left open?") from error


def _text_grid(text: str) -> Grid:
    if not re.fullmatch(r"[0-9|]+", text) or "|" not in text:
        raise ValueError(f"{reprlib.repr(text)} is not a grid written like |12|34|")
    return as_grid([list(row) for row in text.encode().strip(b"|").translate(_DIGITS).split(b"|")])
