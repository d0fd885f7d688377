"""`arc-evolve fit`: the prior, the idioms, the agenda and the ranker, from searches of tasks with known answers."""

import json
from argparse import Namespace
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import joblib

from kernel.bank.cookbook import IDIOMS
from kernel.commands import common
from kernel.dsl.parser import ProgramError
from kernel.dsl.program import parse
from kernel.dsl.terms import Term
from kernel.errors import UserError, warn
from kernel.files.disk import read_text
from kernel.files.output import write_files
from kernel.files.sources import Selection, load_tasks
from kernel.learning.corpus import Written, corpus
from kernel.learning.idioms import fit_idioms
from kernel.learning.lessons import faulty_answers, variants
from kernel.learning.productions import count_productions, held_out_bits
from kernel.learning.provenance import task_counts
from kernel.learning.records import Lesson, Record, record
from kernel.pipeline.digest import solver_digest
from kernel.pipeline.resources import worker_count
from kernel.prior.fitted import fitted
from kernel.solver.settings import Settings

RULELESS_WEIGHT = 3
EXPLORATION = 0.6
VARIANT_SHARE = 0.25
"""Of the time for a task, that each of its variants gets."""


def run(arguments: Namespace) -> int:
    if not find_spec("sklearn"):
        raise UserError("fitting needs scikit-learn: install the extra 'fit'")
    selection = Selection(tuple(arguments.task), arguments.every, arguments.offset)
    lessons = [lesson for source in arguments.source for lesson in _lessons(source, selection)]
    labelled = _written(arguments.programs) if arguments.programs else []
    written = [each.program for each in labelled]
    seconds = arguments.seconds_per_task
    whole = _searched(lessons, seconds, arguments)
    reduced = _searched(list(variants(lessons)), VARIANT_SHARE * seconds, arguments)
    write_files(arguments.out, fitted_files(whole, reduced, written) | {IDIOMS: fit_idioms(corpus(whole, labelled))})
    right = sum(place is not None for each in whole for place in each.places)
    print(f"Fitted on {len(whole)} tasks, with {right} outputs right, and {len(written)} written programs.")
    if len(written) > 1:
        hand, counted = held_out_bits([each.true_programs for each in whole], written)
        print(f"Held out, a written program's parts cost {counted:.1f} bits, against {hand:.1f} by the hand-set costs.")
    print(f"Wrote the weights to {arguments.out}.")
    print(f"To use them, copy its JSON files to kernel/prior/, and {IDIOMS} to kernel/bank/recipes/.")
    return 0


def fitted_files(whole: Sequence[Record], reduced: Sequence[Record], written: Sequence[Term]) -> dict[str, str]:
    from kernel.learning.agenda import fit_agenda
    from kernel.learning.ranker import fit_ranker

    ruleless = [each for each in reduced if not each.lesson.task.id] * (RULELESS_WEIGHT - 1)
    shortlists = [shortlist for each in (*whole, *reduced, *ruleless) for shortlist in each.shortlists]
    if len({bool(each.right.any()) for each in shortlists}) < 2:
        raise UserError("fitting needs tasks that the search gets right and tasks that it misses: name more")
    found = [each.true_programs for each in whole]
    weights = {
        "productions.json": count_productions(found, written),
        "agenda.json": fit_agenda([*whole, *(each for each in reduced if each.lesson.task.id)], fitted("agenda")),
        "ranker.json": fit_ranker(shortlists, faulty_answers([each.lesson for each in whole])),
    }
    right = ([one.term for programs in each.right for one in programs] for each in whole)
    uses = task_counts([*right, *([program] for program in written)])
    files = {
        name: json.dumps(data, separators=(",", ":")).replace("},", "},\n") + "\n" for name, data in weights.items()
    }
    return files | {"recipes-used.txt": "".join(f"{tasks:5} {line}\n" for line, tasks in uses.items())}


def _lessons(source: str, selection: Selection) -> list[Lesson]:
    found = load_tasks(source, selection)
    common.warn_of(problem for _, problem in found.problems)
    if not found.answers:
        raise UserError(f"{source}: its tasks have no known answers")
    return [Lesson(task, found.answers[id]) for id, task in found.tasks.items() if id in found.answers]


def _written(path: Path) -> list[Written]:
    programs = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            if line.strip():
                fields = json.loads(line)
                program = parse(fields["program"]).term
                programs.append(Written(str(fields.get("task", "")), program))
        except (ValueError, KeyError, TypeError) as error:
            cause = error if isinstance(error, ProgramError) else 'expected a JSON object with a "program"'
            raise UserError(f"{path}, line {number}: {cause}") from None
    return programs


def _record(_solver: str, lesson: Lesson, seconds: float) -> Record:
    return record(lesson, Settings(seconds=seconds), EXPLORATION)


def _searched(lessons: list[Lesson], seconds: float, arguments: Namespace) -> list[Record]:
    """The searches are kept in `--out`, so that a fit that was stopped goes on where it was."""
    warn(f"Searching {len(lessons)} tasks for up to {seconds:g} s each.")
    kept, solver = joblib.Memory(arguments.out / "searches", verbose=0).cache(_record), solver_digest()
    return joblib.Parallel(worker_count(arguments.jobs))(
        joblib.delayed(kept)(solver, each, seconds) for each in lessons
    )
