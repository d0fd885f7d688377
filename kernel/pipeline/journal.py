"""`results.jsonl`: one line for each search, appended as it ends. Reading it runs no program."""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kernel.files.disk import explained
from kernel.files.submission import GUESSES
from kernel.grid import Grid, as_grid
from kernel.pipeline.attempt import Attempt, Outcome
from kernel.solver.solution import Guess

FORMAT = 1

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
        "guesses": [[encode_guess(guess) for guess in guesses] for guesses in outcome.guesses],
    }


def encode_guess(guess: Guess) -> dict[str, Any]:
    return {
        "program": guess.program,
        "loss": float(guess.loss) if math.isfinite(guess.loss) else None,
        "bits": int(guess.bits),
        "confidence": float(guess.confidence),
        "fallback": bool(guess.fallback),
        "grid": guess.grid.tolist(),
    }


def _decode(line: Any) -> Attempt:
    if line["format"] != FORMAT or any(len(guesses) != GUESSES for guesses in line["guesses"]):
        raise ValueError("not a line of this format")
    guesses = tuple(tuple(map(decode_guess, guesses)) for guesses in line["guesses"])
    spent = float(line["seconds"]), int(line["evaluations"])
    uncalled = tuple(map(str, line.get("uncalled", ())))
    outcome = Outcome(guesses, line["stopped"], *spent, line["error"], int(line.get("known", 0)), uncalled)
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
    return Guess(grid, program, loss, int(guess["bits"]), float(guess["confidence"]), bool(guess["fallback"]))
