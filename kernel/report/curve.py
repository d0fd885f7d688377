"""Solves against time, as inline SVG: the report must not need a plotting library."""

import math
from collections.abc import Sequence

from kernel.report.markup import Html, tag

WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 400, 96, 36, 380, 8, 60
LEAST_SECONDS = 0.001


def curve(seconds: Sequence[float], longest: float, title: str) -> Html:
    """How many of `seconds` have passed, along a logarithmic axis that reaches `longest`."""
    powers = sorted(math.log10(max(each, LEAST_SECONDS)) for each in seconds)
    high = math.ceil(math.log10(max(longest, LEAST_SECONDS)))
    low = min(math.floor(min(powers, default=high)), high - 1)

    def across(power: float) -> str:
        return f"{LEFT + (RIGHT - LEFT) * (power - low) / (high - low):.1f}"

    rises = (f"H{across(x)}V{BOTTOM - (BOTTOM - TOP) * n / len(powers):.1f}" for n, x in enumerate(powers, 1))
    parts = [
        tag("path", d=f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}", class_="axis"),
        tag("path", d=f"M{LEFT} {BOTTOM}{''.join(rises)}H{RIGHT}", class_="solves"),
        tag("text", "0", x=LEFT - 6, y=BOTTOM + 4, text_anchor="end"),
        tag("text", str(len(powers) or ""), x=LEFT - 6, y=TOP + 4, text_anchor="end"),
        tag("text", title, x=(LEFT + RIGHT) / 2, y=HEIGHT - 4, text_anchor="middle"),
    ]
    for power in range(low, high + 1):
        parts.append(tag("path", d=f"M{across(power)} {BOTTOM}v4", class_="axis"))
        parts.append(tag("text", f"{10.0**power:g} s", x=across(power), y=BOTTOM + 16, text_anchor="middle"))
    return tag("svg", *parts, id="curve", viewBox=f"0 0 {WIDTH} {HEIGHT}", role="img", aria_label=title)
