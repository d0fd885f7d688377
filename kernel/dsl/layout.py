"""A long program's text on several lines. It goes by brackets and separators alone."""

import re

WIDTH = 100
INDENT = "  "

_CLOSING = (")", "]", "}")
_TOKEN = re.compile(r"[(\[{]|[)\]}]|[;,:] | [|&] ")


def laid_out(text: str) -> str:
    """`text` if it fits on a line. Otherwise each statement gets a line, or as many as it needs."""
    if len(text) <= WIDTH:
        return text
    return ";\n".join("\n".join(_lines(statement, "")) for statement in _split(text, "; "))


def _split(text: str, separator: str) -> list[str]:
    """The parts between the separators that stand outside all brackets."""
    parts, start, depth = [], 0, 0
    for token in _TOKEN.finditer(text):
        depth += (token[0] in "([{") - (token[0] in _CLOSING)
        if token[0] == separator and not depth:
            parts.append(text[start : token.start()])
            start = token.end()
    return [*parts, text[start:]]


def _lines(text: str, margin: str, before: str = "", after: str = "") -> list[str]:
    """`before` and `after` stay on the first and the last line."""
    whole, inner = f"{margin}{before}{text}{after}", margin + INDENT
    if len(whole) < WIDTH:
        return [whole]
    if len(parts := _split(text, ": ")) == 2:
        return [*_lines(parts[0], margin, before, ":"), *_lines(parts[1], inner + INDENT, "", after)]
    for operator in "|&":
        if len(parts := _split(text, f" {operator} ")) > 1:
            return _chain(parts, operator, margin, before, after)
    opening = re.search(r"[(\[{]", text)
    if not opening:
        return [whole]
    head, items, tail = before + text[: opening.end()], _split(text[opening.end() : -1], ", "), text[-1] + after
    *firsts, last = items
    start = head + "".join(f"{item}, " for item in firsts)
    is_one_call = last.endswith(")") and all(len(_split(last, separator)) == 1 for separator in (": ", " | "))
    if (last.startswith("{") or (is_one_call and ")" not in start)) and len(margin + start) < WIDTH // 2:
        return _lines(last, margin, start, tail)  # Only the last argument is opened, as the rules of a paint are.
    lines = [line for item in firsts for line in _lines(item, inner, "", ",")]
    return [margin + head, *lines, *_lines(last, inner), margin + tail]


def _chain(parts: list[str], operator: str, margin: str, before: str, after: str) -> list[str]:
    """Each further part starts a line, with its operator."""
    first, *middle, last = parts
    inner, lead = margin + INDENT, f"{operator} "
    lines = [line for part in middle for line in _lines(part, inner, lead)]
    return [*_lines(first, margin, before), *lines, *_lines(last, inner, lead, after)]
