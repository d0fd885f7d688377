"""The shapes of a task file: one task, tasks by id, a list of tasks, or a task on each line."""

import io
from pathlib import Path
from typing import Any

from kernel.errors import UserError
from kernel.files.disk import parse_json, read_json, read_text, suffix_of, unzipped
from kernel.files.tasks import TaskSet

JSON_LINES = (".jsonl", ".ndjson")

_ID_KEYS = ("id", "task_id", "name")


def holds_one_task(path: Path) -> bool:
    """By its name alone, for a file that cannot be read."""
    return suffix_of(path) not in JSON_LINES and not unzipped(path).stem.endswith("challenges")


def read_task_file(path: Path, into: TaskSet) -> None:
    """Add the tasks in a file. Raises a UserError if nothing in it can be read."""
    if suffix_of(path) in JSON_LINES:
        _add_numbered(_read_lines(path, into), "line", path, into)
        return
    document = _ungrouped(read_json(path), path)
    if not _holds_many(document):
        into.add(unzipped(path).stem, document, path)
    elif isinstance(document, list):
        _add_numbered(dict(enumerate(document, 1)), "item", path, into)
    else:
        solutions = _solutions_beside(path, into)
        for id, task in document.items():
            into.add(id, task, path, solutions.get(id))


def _is_task(document: Any) -> bool:
    return isinstance(document, dict) and ("train" in document or "test" in document)


def _holds_many(document: Any) -> bool:
    if isinstance(document, dict):
        return not isinstance(document.get("train"), list) and any(map(_is_task, document.values()))
    return isinstance(document, list) and any(map(_is_task, document))


def _ungrouped(document: Any, path: Path) -> Any:
    """The tasks that a file keeps under one key, as in {"tasks": [...]}. Any other document is returned whole."""
    if not isinstance(document, dict) or _holds_many(document):
        return document
    groups = [name for name, value in document.items() if _holds_many(value)]
    if not groups or ("train" in document and "train" not in groups):
        return document
    if len(groups) > 1:
        raise UserError(f"{path}: its tasks are grouped by split ({', '.join(groups)}): save one as a file of its own")
    return document[groups[0]]


def _read_lines(path: Path, into: TaskSet) -> dict[int, Any]:
    """The documents by line number. A bad line costs only itself."""
    documents, problems = {}, []
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            try:
                documents[number] = parse_json(line.rstrip(), f"{path}, line {number}")
            except UserError as error:
                problems.append(str(error))
    if not any(map(_is_task, documents.values())):
        cause = problems[0] if problems else f"{path}: no line is a task"
        raise UserError(f'{cause}; JSON Lines has a whole object with "train" and "test" on each line')
    into.problems += [("", problem) for problem in problems]
    return documents


def _add_numbered(documents: dict[int, Any], unit: str, path: Path, into: TaskSet) -> None:
    """A task that states no id is named after its file and its place there."""
    solutions, stem = _solutions_beside(path, into), unzipped(path).stem
    for number, document in documents.items():
        stated = (document.get(key) for key in _ID_KEYS if isinstance(document, dict))
        unnamed = f"{stem}-{number}" if len(documents) > 1 else stem
        id = next((str(value) for value in stated if isinstance(value, str | int) and value != ""), unnamed)
        into.add(id, document, f"{path}, {unit} {number}", solutions.get(id))


def _solutions_beside(challenges: Path, into: TaskSet) -> dict[str, Any]:
    path = challenges.with_name(challenges.name.replace("challenges.json", "solutions.json"))
    if path == challenges or not path.exists():
        return {}
    try:
        if isinstance(solutions := read_json(path), dict):
            return solutions
        raise UserError(f"{path}: expected an object that maps task ids to test outputs")
    except UserError as error:
        into.problems.append(("", str(error)))
        return {}
