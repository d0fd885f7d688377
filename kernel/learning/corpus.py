"""The right programs that idioms are mined from."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from kernel.bank.cookbook import IDIOMS
from kernel.dsl.terms import Term
from kernel.learning.provenance import Matcher
from kernel.learning.records import Record
from kernel.task import Task

EARLY_SECONDS = 0.1
"""A task that is solved so soon has nothing to gain from an idiom."""


class Written(NamedTuple):
    task: str
    """Its id, or empty."""
    program: Term


class Solved(NamedTuple):
    task: Task
    weight: float
    program: Term


def _found_late(record: Record, matcher: Matcher) -> list[Term]:
    """The best true program, unless it came early without the help of an idiom."""
    for program in record.true_programs[:1]:
        step = next(offer.step for offer in record.offers if offer.term == program)
        is_late = sum(each.seconds for each in record.steps[: step + 1]) > EARLY_SECONDS
        if is_late or any(line.startswith(IDIOMS) for line in matcher.lines(program)):
            return [program]
    return []


def corpus(records: Sequence[Record], written: Iterable[Written]) -> Iterator[Solved]:
    """A task that was named twice counts twice. A written program counts only if its task is among the `records`."""
    weights, matcher = Counter(each.lesson.task.id for each in records), Matcher()
    by_id = {each.lesson.task.id: each for each in records}
    programs = [*written, *(Written(id, one) for id, each in by_id.items() for one in _found_late(each, matcher))]
    for id, program in dict.fromkeys(programs):
        if id in by_id:
            yield Solved(by_id[id].lesson.task, weights[id], program)
