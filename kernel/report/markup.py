"""Pictures as HTML. All text passes through `tag`, which escapes it."""

import html
import itertools
from collections.abc import Callable, Iterable, Sequence

from kernel.errors import printable
from kernel.grid import Grid
from kernel.report.pictures import INKS, PAINTS, Picture, Row, judged
from kernel.solver.solution import Guess

CELL = 14
"""Pixels a side."""

STYLE = """
.arc .shelf { display: flex; flex-wrap: wrap; gap: 6px 14px; align-items: flex-start; }
.arc .rows { display: flex; flex-wrap: wrap; gap: 10px 30px; margin: 8px 0; }
.arc .row { max-width: 100%; overflow-x: auto; }
.arc .row > code { display: block; max-width: 60ch; margin-bottom: 2px; background: none; }
.arc code { font: 12px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; white-space: pre-wrap; }
.arc figure { margin: 0; }
.arc figcaption { font-size: 12px; text-align: left; }
.arc figure svg, .arc canvas { display: block; max-width: none; }
"""


class Html(str):
    """Text that is markup already."""


Painter = Callable[[Picture], Html]


def tag(name: str, *content: str, **attributes: object) -> Html:
    """An element. In an attribute's name, an underscore is a hyphen, or nothing at the end."""
    pairs = (f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"' for key, value in attributes.items())
    inner = (part if isinstance(part, Html) else html.escape(printable(part)) for part in content)
    return Html(f"<{name}{''.join(pairs)}>{''.join(inner)}</{name}>")


def svg(picture: Picture) -> Html:
    """A picture that needs no script, for notebooks."""
    height, width = len(picture.rows), len(picture.rows[0])
    parts = []
    for y, row in enumerate(picture.rows):
        for symbol, run in itertools.groupby(range(width), row.__getitem__):
            xs = list(run)
            parts.append(tag("rect", x=xs[0], y=y, width=len(xs), height=1, fill=PAINTS[symbol]))
            places = " ".join(f"{x}.5" for x in xs)
            parts.append(tag("text", symbol * len(xs), x=places, y=f"{y}.76", fill=INKS[symbol]))
    frames = "".join(f"M{at % width}.1 {at // width}.1h.8v.8h-.8z" for at in picture.wrong)
    parts += [
        tag("path", d=frames, fill="none", stroke=ink, stroke_width=pen) for ink, pen in (("#000", 0.24), ("#fff", 0.1))
    ]
    looks = {
        "viewBox": f"0 0 {width} {height}",
        "font_size": 0.7,
        "text_anchor": "middle",
        "shape_rendering": "crispEdges",
    }
    return tag("svg", *parts, width=CELL * width, height=CELL * height, **looks)


def rows_html(rows: Iterable[Row], paint: Painter) -> Html:
    def figure(picture: Picture) -> Html:
        return tag("figure", tag("figcaption", picture.caption), paint(picture) if picture.rows else "")

    parts = (
        tag("div", tag("code", row.title), tag("div", *map(figure, row.pictures), class_="shelf"), class_="row")
        for row in rows
    )
    return tag("div", *parts, class_="rows")


def guess_rows(guesses: Sequence[Guess], answer: Grid | None) -> list[Row]:
    rows = []
    for rank, guess in enumerate(guesses, 1):
        about = "a fallback" if guess.fallback else f"confidence {guess.confidence:.2f}"
        rows.append(Row(f"Guess {rank}, {about}", [judged("", guess.grid, answer)]))
    return rows


def notebook_html(*parts: Html) -> str:
    return tag("div", tag("style", Html(STYLE)), *parts, class_="arc")
