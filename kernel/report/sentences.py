"""What one step of a program does, in a plain sentence."""

import inspect
import re

from kernel.dsl.printer import text
from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.terms import IT, Term

MAX_ARGUMENT = 20
"""A longer argument goes by the name of its parameter."""


def sentence(step: Term) -> str:
    """For a step whose arguments are names and constants."""
    op, args, _ = step
    if op in PRIMITIVES:
        return _described(step)
    match op:
        case "paint" if len(args) > 1:
            return _rule(args[-1], is_first=len(args) == 2)
        case "for_each":
            return f"Collect {text(args[1])} for each member of {text(args[0])}, where it is defined."
        case "repeat":
            return f"Make {text(args[1])} the next grid, again and again until nothing changes."
        case "peers" if args[0] == IT:
            return "All the members."
        case "peers":
            return f"The list of {text(args[0])} over all the members."
        case "paint" | "name":
            return f"The same as {text(args[0] if args else step)}."
    return "A constant."


def _mention(argument: Term) -> str:
    return "the member" if argument == IT else text(argument)


def _described(call: Term) -> str:
    """The first sentence of the primitive's own description, with the arguments in place of the parameters."""
    function = PRIMITIVES[call.op].function
    given = dict(zip(inspect.signature(function).parameters, map(_mention, call.args), strict=True))
    short = {parameter: argument for parameter, argument in given.items() if len(argument) <= MAX_ARGUMENT}
    first = re.split(r"(?<=\.) (?=[A-Z`])", " ".join((function.__doc__ or f"Apply {call.op}.").split()))[0]
    first = re.sub(r"; `(\w+)`.*", lambda aside: aside[0] if aside[1] in given else ".", first)  # On one constant.
    return re.sub(r"^the ", "The ", re.sub(r"`(\w+)`", lambda word: short.get(word[1], word[1]), first))


def _rule(rule: Term, is_first: bool) -> str:
    source, *conditions = rule.args
    holds = [f"{text(x.args[0])} is transparent" if x.op == "not" else f"{text(x)} is solid" for x in conditions]
    holds += ["no earlier rule has painted"] * (not is_first)
    return f"Paint {text(source)} " + (f"where {' and '.join(holds)}." if holds else "everywhere.")
