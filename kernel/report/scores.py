"""A task's best score against its CPU time, as inline SVG that needs no style sheet."""

import math
from collections.abc import Sequence

from kernel.report.markup import Html, tag
from kernel.report.wording import found
from kernel.solver.solution import Improvement

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 400, 96, 44, 376, 10, 68
FOOT = 76
"""The time axis, which lies below the lowest score."""
LEAST_SECONDS = 0.001
MOST_TICKS = 7
AXIS, INK = "#667", "#0b5cad"
TITLE = "Best score in bits, by CPU time"


def falling_score(improvements: Sequence[Improvement], seconds: float) -> Html:
    """A step down at each improvement, and a line on to `seconds`. Both axes are logarithmic. Empty without any."""
    if not improvements:
        return Html()
    first, last = improvements[0], improvements[-1]
    end = max(last.seconds, seconds)
    high = math.ceil(_power(end))
    low = min(math.floor(_power(first.seconds)), high - 1)
    most, least = (math.log(max(each.bits, 1)) for each in (first, last))

    def across(power: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (power - low) / (high - low), 1)

    def down(bits: int) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (math.log(max(bits, 1)) - least) / ((most - least) or 1), 1)

    points = [(across(_power(each.seconds)), down(each.bits)) for each in improvements]
    line = "M{} {}".format(*points[0]) + "".join(f"H{x}V{y}" for x, y in points[1:]) + f"H{across(_power(end))}"
    ticks = range(low, high + 1, math.ceil((high - low + 1) / MOST_TICKS))
    axes = f"M{LEFT} {TOP}V{FOOT}H{RIGHT}" + "".join(f"M{across(power)} {FOOT}v4" for power in ticks)
    parts = [
        tag("path", d=axes, fill="none", stroke=AXIS),
        tag("path", d=line, fill="none", stroke=INK, stroke_width=2, class_="line"),
        *(tag("text", f"{10.0**power:g} s", x=across(power), y=FOOT + 16, text_anchor="middle") for power in ticks),
        *(tag("text", str(n), x=LEFT - 6, y=down(n) + 4, text_anchor="end") for n in sorted({first.bits, last.bits})),
    ]
    for each, (x, y) in zip(improvements, points, strict=True):
        parts.append(tag("circle", tag("title", _described(each)), cx=x, cy=y, r=3.5, fill=INK))
    looks = {"viewBox": f"0 0 {WIDTH} {HEIGHT}", "width": WIDTH, "font_size": 11, "role": "img", "aria_label": TITLE}
    caption = tag("figcaption", f"{TITLE}: {_described(last)}")
    return tag("figure", caption, tag("svg", *parts, **looks), class_="falling")


def _power(seconds: float) -> float:
    return math.log10(max(seconds, LEAST_SECONDS))


def _described(improvement: Improvement) -> str:
    return f"{improvement.bits} bits, {found(improvement.finder, improvement.seconds)}"
