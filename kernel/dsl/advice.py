"""What an error in a program's text tells its writer about the language."""

import difflib
import inspect
from collections.abc import Collection

from kernel.dsl.registry import PRIMITIVES
from kernel.dsl.types import LITERALS, Type, literals

FORMS = {
    "let": ("name", "value", "body"),
    "for_each": ("name", "list", "body"),
    "map": ("list", "body"),
    "within": ("view", "body"),
    "repeat": ("start", "body"),
    "peers": ("value",),
    "paint": ("canvas", "{condition: source, ...}"),
}
"""The arguments of each form."""

_OTHER_WORDS = {
    "grey": "gray",
    "azure": "cyan teal light_blue lightblue sky aqua",
    "magenta": "pink purple fuchsia violet",
    "maroon": "brown dark_red",
    "turn": "rotate rot rotation flip",
    "clockwise": "rot90 rotate90 rotate_90 cw",
    "anticlockwise": "rot270 rotate270 rotate_270 ccw counterclockwise counter_clockwise",
    "half_turn": "rot180 rotate180 rotate_180",
    "flip_x": "fliplr flip_horizontal flip_h",
    "flip_y": "flipud flip_vertical flip_v",
    "move": "translate",
    "scale": "upscale zoom resize enlarge",
    "unscale": "downscale shrink",
    "objects": "components connected_components segment",
    "crop": "bbox bounding_box",
    "flood": "flood_fill",
    "append": "concat hconcat vconcat hstack vstack",
    "most": "largest biggest max",
    "least": "smallest min",
    "count": "len",
}
"""For a word of the language, what other libraries call it."""
_OUR_WORD = {theirs: ours for ours, words in _OTHER_WORDS.items() for theirs in words.split()}
_BOUND_BY = {"it": "map", "grid": "repeat"}


def call_pattern(function: str) -> str:
    """A primitive or form with its arguments, as in `strip(image: Image, colour: Colour)`."""
    if function in FORMS:
        return f"{function}({', '.join(FORMS[function])})"
    primitive = PRIMITIVES[function]
    parameters = zip(inspect.signature(primitive.function).parameters, primitive.parameters, strict=True)
    return f"{function}({', '.join(f'{name}: {kind}' for name, kind in parameters)})"


def signature(function: str) -> str:
    return call_pattern(function) + (f" -> {PRIMITIVES[function].result}" if function in PRIMITIVES else "")


def constants(kind: Type) -> str:
    """A clause that lists the constants of a type, if it has any."""
    return f"; the {kind} constants are {', '.join(literals(kind))}" if literals(kind) else ""


def not_a_function(word: str, variables: Collection[str]) -> str:
    """Why `word` cannot be called."""
    if word in variables:
        return f"'{word}' names a value, not a function"
    if word in LITERALS:
        return f"'{word}' is a constant of type {LITERALS[word][0]}, not a function{_taker(word)}"
    if word in _BOUND_BY:
        return f"unknown name '{word}': it stands only inside {_BOUND_BY[word]}; the program's grid is 'input'"
    known = [*PRIMITIVES, *FORMS, *variables, *LITERALS]
    spelt = word.lower().replace("color", "colour").replace("center", "centre").replace("neighbor", "neighbour")
    meant = [each for each in (_OUR_WORD.get(word.lower()), spelt) if each in known]
    for close in meant or difflib.get_close_matches(word.lower(), known, 1):
        usage = f" It is called as {signature(close)}" if close in PRIMITIVES else ""
        return f"unknown name '{word}'; did you mean '{close}'?{usage}"
    return f"unknown name '{word}'; `arc-evolve grammar --reference` lists them all"


def _taker(constant: str) -> str:
    """A clause with the simplest primitive that takes the constant."""
    kind = LITERALS[constant][0]
    takers = [each for each in PRIMITIVES.values() if kind in each.parameters[1:]]
    if not takers:
        return ""
    simplest = min(takers, key=lambda each: (len(each.parameters), len(each.name)))
    return f"; pass it to one, such as {call_pattern(simplest.name)}"
