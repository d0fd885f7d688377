"""Writing a task set the way a Kaggle competition lays it out."""

import json
from pathlib import Path

import numpy as np

from kernel.errors import UserError
from kernel.files.competitions import SAMPLES, part_path
from kernel.files.disk import explained
from kernel.files.folders import is_task_file_name
from kernel.files.submission import GUESSES, csv_text, json_text
from kernel.files.tasks import TaskSet, task_document

MAX_NAME_BYTES = 255


def write_competition(tasks: TaskSet, folder: Path, layout: str, public_part: str | None) -> None:
    """Write the tasks as the test set, and again with their answers as `public_part`. Nothing is overwritten."""
    files = _part_files(tasks, folder, layout, "test")
    if public_part:
        files |= _part_files(tasks, folder, layout, public_part)
    blanks = (np.zeros((2, 2), dtype=np.uint8),) * GUESSES
    sample = {(id, index): blanks for id, count in tasks.rows.items() for index in range(count)}
    files[folder / SAMPLES[layout]] = csv_text(sample) if layout == "2020" else json_text(sample)
    with explained("write", folder):
        for path in [*folder.rglob("[!.]*"), *files]:
            if path.is_file() and (path not in files or path.read_bytes() != files[path].encode()):
                raise UserError(
                    f"{folder}: it holds other data, such as {path.name}: remove it or choose another --out"
                )
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())


def _file_name(id: str) -> str:
    name = f"{id}.json"
    if Path(name).name != name or len(name.encode()) > MAX_NAME_BYTES or not is_task_file_name(name):
        raise UserError(f"task {id}: its id cannot be the name of a task file: use --layout 2024")
    return name


def _part_files(tasks: TaskSet, folder: Path, layout: str, part: str) -> dict[Path, str]:
    path = part_path(folder, layout, part)
    answers = {} if part == "test" else tasks.answers
    if layout == "2020":
        return {
            path / _file_name(id): json.dumps(task_document(task, answers.get(id, ())))
            for id, task in tasks.tasks.items()
        }
    files = {path: json.dumps({id: task_document(task) for id, task in tasks.tasks.items()})}
    if answers:
        solutions = {id: [grid.tolist() for grid in grids] for id, grids in answers.items()}
        files[folder / f"arc-agi_{part}_solutions.json"] = json.dumps(solutions)
    return files
