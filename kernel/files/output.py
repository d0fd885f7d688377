"""Writing into a folder that may hold the user's files. Whatever we did not write is set aside, never replaced."""

import hashlib
import itertools
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from kernel.errors import warn
from kernel.files.disk import explained, replace_file


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Write the files by name. One that is there and differs from what this function last wrote is set aside first."""
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    digests = {name: hashlib.sha256(data).hexdigest().encode() for name, data in contents.items()}
    set_aside(folder, [name for name in contents if not _may_replace(folder / name, digests[name])])
    for name, data in contents.items():
        # In this order, a kill between the two costs a needless copy and no file.
        replace_file(folder / name, data)
        replace_file(_receipt(folder / name), digests[name])


def _receipt(path: Path) -> Path:
    """Holds the digest of what we last wrote to `path`."""
    return path.with_name(f".{path.name}.sha256")


def _may_replace(path: Path, new_digest: bytes) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest().encode()
        return digest == new_digest or digest == _receipt(path).read_bytes()
    except OSError:
        return False


def set_aside(folder: Path, names: Iterable[str]) -> None:
    """Move those of the named files that exist to a new folder under `earlier`."""
    with explained("set the earlier files aside", folder):
        if present := [name for name in dict.fromkeys(names) if os.path.lexists(folder / name)]:
            places = (folder / "earlier" / f"{number:03}" for number in itertools.count(1))
            place = next(place for place in places if not place.exists())
            place.mkdir(parents=True)
            for name in present:
                (folder / name).rename(place / name)
            warn(f"Moved {', '.join(present)} to {place}.")
