"""The primitives and constants in Markdown, from the registry."""

import sys

import kernel.dsl.primitives  # noqa: F401
from kernel.dsl.advice import call_pattern
from kernel.dsl.registry import PRIMITIVES, Primitive
from kernel.dsl.types import LITERALS, literals


def reference() -> str:
    subjects: dict[str, list[Primitive]] = {}
    for primitive in PRIMITIVES.values():
        subjects.setdefault("plugins" if primitive.custom else primitive.function.__module__, []).append(primitive)
    lines = ["## Primitives"]
    for module, primitives in sorted(subjects.items()):
        lines += ["", f"### {module.rpartition('.')[2].capitalize()}", ""]
        if module in sys.modules:
            lines += [_summary(sys.modules[module]), ""]
        lines += ["| primitive | gives | meaning |", "| --- | --- | --- |"]
        lines += [f"| `{call_pattern(each.name)}` | {each.result} | {_summary(each.function)} |" for each in primitives]
    lines += ["", "## Constants", "", "| type | constants |", "| --- | --- |"]
    for kind in sorted({kind for kind, _ in LITERALS.values()}, key=str):
        lines.append(f"| {kind} | {', '.join(f'`{name}`' for name in literals(kind))} |")
    return "\n".join(lines) + "\n"


def _summary(documented: object) -> str:
    return " ".join((documented.__doc__ or "").split()).replace("|", "\\|")
