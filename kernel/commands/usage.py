"""`arc-evolve usage`: which primitives and forms the right programs of a run use. It prints totals only."""

from argparse import Namespace
from collections import Counter

import numpy as np

from kernel.commands import common
from kernel.dsl.parser import ProgramError
from kernel.dsl.program import parse
from kernel.dsl.registry import PRIMITIVES, UNDO
from kernel.dsl.terms import IT, walk
from kernel.errors import warn
from kernel.files.plugins import load_plugins
from kernel.pipeline.stored import results_for

FORMS = ("let", "map", "for_each", "peers", "paint", "within", "repeat", "grid", "table")


def run(arguments: Namespace) -> int:
    tasks = common.answered_tasks(arguments)
    load_plugins(arguments.plugin)
    counts: Counter[str] = Counter()
    solved = unreadable = 0
    for id, result in results_for(arguments.run, tasks).items():
        programs = {
            guess.program
            for guesses, answer in zip(result.outcome.guesses, tasks.answers.get(id, ()), strict=False)
            for guess in guesses
            if not guess.fallback and np.array_equal(guess.grid, answer)
        }
        try:
            counts.update(set().union(*map(_words, programs)))
            solved += bool(programs)
        except ProgramError:
            unreadable += 1
    if unreadable:
        warn(f"Left out {unreadable} tasks whose programs do not parse: is a --plugin missing, or the run older?")
    print(f"Of {solved} tasks with a right guess, those whose right programs use each:")
    for title, names in {"form": FORMS, "primitive": tuple(PRIMITIVES)}.items():
        print(f"\n{title:<24}{'tasks':>6}")
        for name in sorted(names, key=lambda name: (-counts[name], name)):
            print(f"{name:<24}{counts[name]:>6}")
    return int(bool(unreadable or tasks.problems))


def _words(program: str) -> set[str]:
    """`within` calls the inverse of its view without naming it; a simplified program names both instead."""
    terms = list(walk(parse(program).term))
    words = {"map" if term.op == "for_each" and term.data == IT.data else term.op for term in terms}
    words |= {UNDO[term.args[0].op].name for term in terms if term.op == "within"}
    return words | {"within" for view, inverse in UNDO.items() if {view, inverse.name} <= words}
