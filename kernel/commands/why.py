"""`arc-evolve why`: where the search loses a program."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kernel.commands import common
from kernel.diagnosis.causes import Cause, Diagnosis, diagnose
from kernel.dsl.parser import ProgramError
from kernel.dsl.program import Program, parse
from kernel.errors import UserError, printable
from kernel.files.disk import parse_json, read_text, suffix_of
from kernel.files.plugins import load_plugins
from kernel.files.tasks import TaskSet


def run(arguments: Namespace) -> int:
    load_plugins(arguments.plugin)
    tasks, problems = common.chosen_tasks(arguments), list[str]()
    if suffix_of(Path(arguments.program)) == ".jsonl":
        narrowed = bool(arguments.task or arguments.every > 1 or arguments.offset)
        cases = list(_read_programs(Path(arguments.program), tasks, narrowed, problems))
    else:
        program = _parsed(arguments.program, "")
        cases = [(id, program) for id in tasks.tasks]
    common.warn_of(problems)
    if not cases:
        raise UserError(f"no program is for a task of {arguments.source}")
    common.compile_here()
    found = list[Diagnosis]()
    for id, program in cases:
        try:
            found.append(diagnose(program, tasks.tasks[id], common.search_settings(arguments)))
        except UserError as error:
            problems.append(f"task {id}: {error}")
            common.warn_of(problems[-1:])
            continue
        print(f"{printable(id)}: {found[-1].cause}", *found[-1].lines, sep="\n  ", flush=True)
    if len(cases) > 1:
        counts = Counter(each.cause for each in found)
        print(f"\n{len(found)} programs, of which {sum(each.fits for each in found)} fit every training pair:")
        print(*(f"{counts[cause]:5}  {cause}" for cause in Cause), sep="\n")
    return int(bool(tasks.problems or problems)) if found else 2


def _parsed(text: str, place: str) -> Program:
    try:
        return parse(text)
    except ProgramError as error:
        raise UserError(f"{place}the program, {error}") from error


def _read_programs(path: Path, tasks: TaskSet, narrowed: bool, problems: list[str]) -> Iterator[tuple[str, Program]]:
    """A bad line costs only itself. One whose program is null is passed over, as is one for a task not chosen."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        place = f"{path}, line {number}"
        try:
            match parse_json(line, place) if line.strip() else {"program": None}:
                case {"program": None | ""}:
                    pass
                case {"id": str(id), "program": str(text)} | {"task": str(id), "program": str(text)}:
                    if id in tasks.tasks:
                        yield id, _parsed(text, f"{place}: ")
                    elif not narrowed:
                        raise UserError(f"{place}: no task has the id {id}")
                case _:
                    raise UserError(f'{place}: expected an object with the strings "id" (or "task") and "program"')
        except UserError as error:
            problems.append(str(error))
