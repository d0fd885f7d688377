"""`arc-evolve apply`: a program on a task, step by step."""

from argparse import Namespace
from collections.abc import Sequence

import numpy as np

from kernel.commands import common
from kernel.dsl.arena import Arena
from kernel.dsl.parser import ProgramError
from kernel.dsl.program import Program, limited_scope, parse
from kernel.errors import UserError, printable
from kernel.files.plugins import load_plugins
from kernel.report.pictures import Example, Picture, Row, examples, judged, picture
from kernel.report.steps import Trace, trace
from kernel.report.terminal import draw


def run(arguments: Namespace) -> int:
    load_plugins(arguments.plugin)
    try:
        program = parse(arguments.program)
    except ProgramError as error:
        raise UserError(f"the program, {error}") from error
    tasks, arena = common.chosen_tasks(arguments), Arena()
    for id, task in tasks.tasks.items():
        every = list(examples(task, tasks.answers.get(id, ())))
        rights = [_is_right(program, each, arena) for each in every]
        if len(tasks.tasks) == 1:
            if (arguments.example or 0) > len(every):
                raise UserError(f"--example {arguments.example}: the task has {len(every)}, with its tests")
            for example in [every[arguments.example - 1]] if arguments.example else every:
                _draw(example, trace(program, example.input, arena))
        train, tests = rights[: len(task.train)], rights[len(task.train) :]
        on_tests = f" and {_tally(tests)} tests" if id in tasks.answers else ""
        print(f"{printable(id)}: right on {_tally(train)} training pairs{on_tests}")
    return int(bool(tasks.problems)) if tasks.tasks else 2


def _draw(example: Example, traced: Trace) -> None:
    result = (
        Picture(f"undefined: {traced.fault}") if traced.result is None else judged("", traced.result, example.output)
    )
    ending = Row("result", [result, *example.row().pictures[1:]])
    draw(example.title, [Row("input", [picture("", example.input)]), *traced.steps, ending])


def _is_right(program: Program, example: Example, arena: Arena) -> bool:
    with limited_scope(arena, example.input) as scope:
        result = scope.grid(scope.value(program.term), 0)
    return result is not None and example.output is not None and np.array_equal(result, example.output)


def _tally(rights: Sequence[bool]) -> str:
    return f"{sum(rights)} of {len(rights)}"
