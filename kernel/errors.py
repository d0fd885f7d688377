"""Errors that the user can mend, and that are reported in one line without a traceback."""

import sys


class UserError(Exception):
    """Its message names the thing at fault and the cause."""


def printable(text: str) -> str:
    """Names from files can neither break a line nor steer the terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def warn(message: str) -> None:
    """Write one line to standard error."""
    print(printable(message), file=sys.stderr, flush=True)
