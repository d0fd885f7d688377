"""From what the user names as SOURCE to a set of tasks."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kernel.errors import UserError
from kernel.files import competitions
from kernel.files.builtin import BUILT_IN, built_in_documents
from kernel.files.disk import explained, unzipped
from kernel.files.entries import read_submission
from kernel.files.folders import split_folders, task_files
from kernel.files.task_file import holds_one_task, read_task_file
from kernel.files.tasks import Answers, TaskSet

_PARTS = ("test", "training", "evaluation")


@dataclass(frozen=True)
class Selection:
    ids: tuple[str, ...] = ()
    """No ids means all."""
    every: int = 1
    offset: int = 0


def load_tasks(source: str | Path | None, selection: Selection = Selection()) -> TaskSet:
    """The selected tasks in id order. Bad ones are listed as problems, unless there is nothing else to return."""
    with explained("read", Path(source or competitions.LOCAL_INPUT)):
        found = _load(source or _default_source())
    if not found.rows:
        raise UserError(
            found.problems[0][1] if found.problems else f"{source}: no task files (*.json, *.jsonl) are in it"
        )
    if unknown := [id for id in selection.ids if id not in found.rows]:
        raise UserError(f"{source or 'input'}: no task has the id {', '.join(unknown)}")
    ids = sorted(set(selection.ids or found.rows))
    if selection.offset >= len(ids):
        raise UserError(f"--offset {selection.offset} skips all {len(ids)} tasks")
    return found.select(ids[selection.offset :: selection.every])


def _default_source() -> Path:
    if competitions.find_competitions(competitions.KAGGLE_INPUT):
        return competitions.KAGGLE_INPUT
    if competitions.mounted_competitions() or any(task_files(competitions.LOCAL_INPUT)):
        return competitions.LOCAL_INPUT
    raise UserError(f"no tasks are in input/: name a task file, a folder or a built-in set ({', '.join(BUILT_IN)})")


def _load(source: str | Path) -> TaskSet:
    found = TaskSet()
    if isinstance(source, str) and source in BUILT_IN:
        for id, document in built_in_documents(source).items():
            found.add(id, document, source)
        return found
    path = Path(source)
    if not path.exists():
        raise UserError(f"{path}: no such file, folder or built-in set ({', '.join(BUILT_IN)})")
    if not path.is_dir():
        read_task_file(path, found)
        return found
    if competitions.layout_of(path):
        return _read_competition(path, path)
    if not any(task_files(path, deep=False)) and (folders := competitions.find_competitions(path)):
        if len(folders) > 1:
            raise UserError(f"{path}: several competitions are in it; name one of {', '.join(map(str, folders))}")
        return _read_competition(folders[0], path)
    return _read_folder(path)


def _read_folder(folder: Path) -> TaskSet:
    """The tasks at any depth. Splits are never mixed, since a score over training and evaluation tasks misleads."""
    files = list(task_files(folder))
    splits = split_folders(folder, files)
    found = _read_files(path for path in files if not any(map(path.is_relative_to, splits)))
    if splits:
        problem = f"{folder}: its splits are not read together; name one of {', '.join(map(str, splits))}"
        if not found.tasks:
            raise UserError(problem)
        found.problems.append(("", problem))
    return found


def _read_files(files: Iterable[Path]) -> TaskSet:
    found = TaskSet()
    for path in files:
        try:
            read_task_file(path, found)
        except UserError as error:
            found.add_unreadable(unzipped(path).stem if holds_one_task(path) else "", str(error))
    return found


def _read_part(folder: Path, part: str) -> TaskSet:
    path = competitions.part_path(folder, competitions.layout_of(folder) or "2020", part)
    return _read_files([path] if path.is_file() else task_files(path))


def _read_competition(folder: Path, source: Path) -> TaskSet:
    """The test tasks, with the rows that the sample submission asks for and the answers that are public."""
    found = _read_part(folder, "test")
    samples = [folder / name for name in competitions.SAMPLES.values() if (folder / name).exists()]
    for sample in samples:
        _add_sample_rows(sample, found)
    if not samples:  # Then it may be any folder that happens to have one named test.
        parts = [competitions.part_path(folder, layout, part) for layout in competitions.LAYOUTS for part in _PARTS]
        if other := next((path for path in task_files(source) if not any(map(path.is_relative_to, parts))), None):
            found.problems.append(("", f"{folder}: read as a competition's test tasks, without files such as {other}"))
    public = _public_tasks(folder)
    for id, task in found.tasks.items():
        if answers := public.get(task.fingerprint):
            found.answers.setdefault(id, answers)
    return found


def _add_sample_rows(sample: Path, found: TaskSet) -> None:
    try:
        rows, _ = read_submission(sample)  # Its guesses do not matter.
    except UserError as error:
        found.problems.append(("", str(error)))
        return
    for id, index in rows:
        if id not in found.rows:
            found.add_unreadable(id, f"{sample}: task {id}: it is not among the test tasks")
        if id in found.rows:
            found.rows[id] = max(found.rows[id], index + 1)


def _public_tasks(folder: Path) -> Answers:
    """A competition's training and evaluation tasks by fingerprint, with their answers if it has them."""
    parts = [_read_part(folder, part) for part in ("training", "evaluation")]
    return {task.fingerprint: part.answers.get(id, ()) for part in parts for id, task in part.tasks.items()}


def has_only_placeholders(folder: Path) -> bool:
    """Whether every test task of a competition is a copy of one of its training or evaluation tasks."""
    test, public = _read_part(folder, "test"), _public_tasks(folder)
    return test.rows.keys() == test.tasks.keys() and all(task.fingerprint in public for task in test.tasks.values())
