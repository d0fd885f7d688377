"""Errors that the user can mend, and that are reported in one line without a traceback."""

import sys


class UserError(Exception):
    """Its message names the thing at fault and the cause."""


def warn(message: str) -> None:
    """Write one line to standard error. Names from files can neither break the line nor steer the terminal."""
    print("".join(char if char.isprintable() else ascii(char)[1:-1] for char in message), file=sys.stderr, flush=True)
