"""`results.jsonl`: one line for each search, appended as it ends. Reading it runs no program."""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from kernel.files.disk import explained
from kernel.files.submission import GUESSES
from kernel.grid import Grid, as_grid
from kernel.pipeline.attempt import Attempt, Outcome
from kernel.solver.solution import Guess, Improvement

FORMAT = 1
MAX_NUMBER = 10**12
"""More seconds or bits than any search gives."""

_OPENING = b'{"format":%d,"id":' % FORMAT


def grid_digest(grid: Grid) -> str:
    return hashlib.sha256(bytes(grid.shape) + grid.tobytes()).hexdigest()[:16]


def read_journal(path: Path) -> Iterator[Attempt | None]:
    """Each line's attempt, or None if it is damaged or in another format. A torn last line is left out."""
    with explained("read", path), path.open("rb") as file:
        for line in file:
            if not _is_torn(line):
                try:
                    yield _decode(json.loads(line))
                except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
                    yield None


def _is_torn(line: bytes) -> bool:
    """Whether this is the start of a line of ours and no more. Any other text may be the user's."""
    if line.endswith(b"\n") or not _OPENING.startswith(line[: len(_OPENING)]):
        return False
    try:
        json.loads(line)
    except (ValueError, RecursionError):
        return True
    return False


def mend_journal(path: Path) -> None:
    """Create the file, or make it end with a whole line: a killed run may have left a torn one."""
    with explained("write", path), path.open("a+b") as file:
        file.seek(0)
        last = b"".join(line for line in file if not line.endswith(b"\n"))
        if last and _is_torn(last):
            file.truncate(file.tell() - len(last))
        elif last:
            file.write(b"\n")


def append_to_journal(path: Path, attempts: Iterable[Attempt]) -> None:
    with explained("write", path), path.open("a", encoding="ascii") as file:
        file.writelines(json.dumps(_encode(attempt), separators=(",", ":")) + "\n" for attempt in attempts)


def _encode(attempt: Attempt) -> dict[str, Any]:
    outcome = attempt.outcome
    return {
        "format": FORMAT,
        "id": attempt.id,
        "stopped": outcome.stopped,
        "error": outcome.error,
        "seconds": round(outcome.seconds, 4),
        "evaluations": outcome.evaluations,
        "round": attempt.round,
        "budget": attempt.budget,
        "seed": attempt.seed,
        "known": outcome.known,
        **({"uncalled": outcome.uncalled} if outcome.uncalled else {}),
        "fingerprint": attempt.key[0],
        "inputs": attempt.inputs,
        "settings": json.loads(attempt.key[1]),
        "solver": attempt.solver,
        **encode_improvements(outcome.improvements),
        "guesses": [[encode_guess(guess) for guess in guesses] for guesses in outcome.guesses],
    }


def encode_guess(guess: Guess) -> dict[str, Any]:
    return {
        "program": guess.program,
        "loss": float(guess.loss) if math.isfinite(guess.loss) else None,
        "bits": int(guess.bits),
        "confidence": float(guess.confidence),
        "fallback": bool(guess.fallback),
        **({} if guess.finder is None else {"finder": guess.finder, "found_at": guess.found_at}),
        "grid": guess.grid.tolist(),
    }


def encode_improvements(improvements: Iterable[Improvement]) -> dict[str, Any]:
    """The field for them, if there are any."""
    entries = [each._asdict() for each in improvements]
    return {"improvements": entries} if entries else {}


def _decode(line: Any) -> Attempt:
    if line["format"] != FORMAT or any(len(guesses) != GUESSES for guesses in line["guesses"]):
        raise ValueError("not a line of this format")
    guesses = tuple(tuple(map(decode_guess, guesses)) for guesses in line["guesses"])
    spent = float(line["seconds"]), int(line["evaluations"])
    uncalled = tuple(map(str, line.get("uncalled", ())))
    known, improvements = int(line.get("known", 0)), decode_improvements(line)
    outcome = Outcome(guesses, line["stopped"], *spent, line["error"], known, uncalled, improvements)
    return Attempt(
        id=str(line["id"]),
        key=(str(line["fingerprint"]), json.dumps(line["settings"], sort_keys=True)),
        solver=line["solver"],
        round=int(line["round"]),
        budget=None if line["budget"] is None else float(line["budget"]),
        seed=line["seed"],
        outcome=outcome,
        inputs=tuple(map(str, line.get("inputs", ()))),
    )


def decode_guess(guess: Any) -> Guess:
    loss = math.nan if guess["loss"] is None else float(guess["loss"])
    grid, program = as_grid(guess["grid"]), str(guess["program"])
    find = guess.get("finder"), guess.get("found_at")
    if find != (None, None):
        find = _text(find[0]), _seconds(find[1])
    return Guess(grid, program, loss, int(guess["bits"]), float(guess["confidence"]), bool(guess["fallback"]), *find)


def decode_improvements(document: dict[str, Any]) -> tuple[Improvement, ...]:
    entries = document.get("improvements", [])
    if not isinstance(entries, list):
        raise ValueError("its improvements are not a list")
    found = tuple(
        Improvement(_seconds(each["seconds"]), _bits(each["bits"]), _text(each["finder"])) for each in entries
    )
    if any(later.seconds < earlier.seconds or later.bits >= earlier.bits for earlier, later in pairwise(found)):
        raise ValueError("its improvements are out of order")
    return found


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("a finder is not text")
    return value


def _seconds(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= MAX_NUMBER:
        raise ValueError("a time is not a number of seconds")
    return float(value)


def _bits(value: Any) -> int:
    if type(value) is not int or abs(value) > MAX_NUMBER:
        raise ValueError("a score is not a whole number of bits")
    return value
