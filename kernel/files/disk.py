"""Reading files within a limit, and replacing them whole."""

import gzip
import json
import os
import reprlib
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from kernel.errors import UserError

MAX_FILE_MIB = 128

_EXCERPT = 12
"""Characters shown on each side of a fault: enough to recognise a comment, a code fence or a trailing comma."""
_ARCHIVES = (".zip", ".tar", ".tgz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_NOT_TEXT = {
    **dict.fromkeys(_ARCHIVES, "it is an archive: unpack it, and name what was in it"),
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "it is a workbook: save it as CSV"),
    **dict.fromkeys((".parquet", ".arrow"), "it is a binary table: export it as JSON Lines"),
}


@contextmanager
def explained(action: str, path: Path | str) -> Iterator[None]:
    """Turn a refusal by the operating system into one line."""
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: cannot {action}: {error.strerror or error}") from error
    except MemoryError as error:
        raise UserError(f"{path}: cannot {action}: out of memory") from error


def unzipped(path: Path) -> Path:
    """The name that the file has without gzip."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def suffix_of(path: Path) -> str:
    return unzipped(path).suffix.lower()


def read_text(path: Path) -> str:
    if cause := _NOT_TEXT.get(suffix_of(path)):
        raise UserError(f"{path}: {cause}")
    limit = MAX_FILE_MIB * 2**20
    try:
        with explained("read", path), path.open("rb") if unzipped(path) == path else gzip.open(path) as file:
            # A pipe or a device states no size, and a gzip file not that of its text.
            if path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit:
                raise UserError(f"{path}: the file is over the limit of {MAX_FILE_MIB} MiB")
            return data.decode(json.detect_encoding(data))
    except (EOFError, zlib.error) as error:
        raise UserError(f"{path}: the gzip file is damaged: {error}") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: byte {error.start} is not {error.encoding} text: save the file as UTF-8") from error


def parse_json(text: str, place: Path | str) -> Any:
    if not text.strip():
        raise UserError(f"{place}: the file is empty")
    try:
        with explained("read", place):
            return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError as error:
        raise UserError(f"{place}: brackets are nested too deeply") from error
    except json.JSONDecodeError as error:
        near = text[max(0, error.pos - _EXCERPT) : error.pos + _EXCERPT]
        hint = "; a file with a task on each line must be named *.jsonl" if error.msg == "Extra data" else ""
        raise UserError(f"{place}: not valid JSON: {error}, near {near!r}{hint}") from error
    except ValueError as error:
        raise UserError(f"{place}: not valid JSON: {error}") from error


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
