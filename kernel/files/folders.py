"""Finding the task files in a folder."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from kernel.files.disk import explained, suffix_of, unzipped
from kernel.files.task_file import JSON_LINES

_NOT_TASKS = ("solutions.json", "submission.json", "kernel-metadata.json", "results.jsonl")
_SPLITS = {"train", "training", "eval", "evaluation", "test", "testing", "val", "valid", "validation", "dev"}


def is_task_file_name(name: str) -> bool:
    path = Path(name)
    is_other = name.startswith(".") or unzipped(path).name.endswith(_NOT_TASKS)
    return suffix_of(path) in (".json", *JSON_LINES) and not is_other


def task_files(root: Path, deep: bool = True) -> Iterator[Path]:
    """The shallowest first, then by name. Hidden folders are skipped, and a linked one is entered once."""
    waiting, seen = deque([root] if root.is_dir() else []), set()
    while waiting:
        folder = waiting.popleft()
        if folder.resolve() in seen:
            continue
        seen.add(folder.resolve())
        with explained("read", folder):
            paths = sorted(folder.iterdir())
        for path in paths:
            if not path.is_dir():
                if is_task_file_name(path.name):
                    yield path
            elif deep and not path.name.startswith("."):
                waiting.append(path)


def split_folders(root: Path, files: Iterable[Path]) -> list[Path]:
    """The folders under `root` that hold these files and are named as splits, if there is more than one such name."""
    folders = {folder for path in files for folder in path.relative_to(root).parents}
    splits = sorted(root / folder for folder in folders if folder.name.lower() in _SPLITS)
    return splits if len({split.name for split in splits}) > 1 else []
