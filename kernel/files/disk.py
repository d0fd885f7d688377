"""Reading files within a limit, and replacing them whole."""

import json
import os
import reprlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kernel.errors import UserError

MAX_FILE_MIB = 128


@contextmanager
def explained(action: str, path: Path) -> Iterator[None]:
    """Turn a refusal by the operating system into one line."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: cannot {action}: {error.strerror or error}") from error


def read_text(path: Path) -> str:
    limit = MAX_FILE_MIB * 2**20
    with explained("read", path), path.open("rb") as file:
        # A pipe or a device states no size.
        if path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit:
            raise UserError(f"{path}: the file is over the limit of {MAX_FILE_MIB} MiB")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: byte {error.start} is not {error.encoding} text: save the file as UTF-8") from error


def parse_json(text: str, path: Path) -> Any:
    if not text.strip():
        raise UserError(f"{path}: the file is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError as error:
        raise UserError(f"{path}: brackets are nested too deeply") from error
    except ValueError as error:
        raise UserError(f"{path}: not valid JSON: {error}") from error


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(items)
    if len(mapping) < len(items):
        [(repeated, _)] = Counter(key for key, _ in items).most_common(1)
        raise ValueError(f"the key {reprlib.repr(repeated)} appears twice")
    return mapping


def replace_file(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, whenever this process dies and whatever the disk has left."""
    draft = path.with_name(f".{path.name}.part")
    with explained("write", path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
