"""The words that a page and a notebook share."""

_ENDINGS = {
    "solved": "the search ended at a program that it trusted",
    "seconds": "the search ran out of time, or of the share that its answer called for",
    "evaluations": "the search ran out of evaluations",
    "exhausted": "the search had nothing left to try",
    "memory": "the search ran out of memory",
}


def ending(stopped: str, error: str | None) -> str:
    """Why a search ended, which says nothing of whether it was right."""
    return f"the search failed: {error}" if error is not None else _ENDINGS.get(stopped, f"the search ended: {stopped}")


def found(finder: str | None, seconds: float | None) -> str:
    """Empty if it is not known."""
    if finder is None or seconds is None:
        return ""
    return f"found by {finder}, at {f'{1000 * seconds:.0f} ms' if seconds < 0.1 else duration(seconds)}"


def duration(seconds: float) -> str:
    for unit, length in (("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.1f} {unit}"
    return f"{seconds:.2f} s" if seconds < 10 else f"{seconds:.1f} s"
