"""Errors that the user can mend, and that are reported in one line without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """Its message names the thing at fault and the cause."""


@contextmanager
def needing_posix(what: str) -> Iterator[None]:
    """Explain an import that fails on Windows, which lacks the file locks that the cache and the runs rely on."""
    try:
        yield
    except ModuleNotFoundError as error:
        if error.name in ("fcntl", "resource"):
            raise UserError(f"{what} does not run on Windows itself: use WSL") from None
        raise


def printable(text: str) -> str:
    """Names from files can neither break a line nor steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def warn(message: str) -> None:
    """Write one line to standard error."""
    print(printable(message), file=sys.stderr, flush=True)
