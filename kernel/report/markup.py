"""Pictures as HTML. All text passes through `tag`, which escapes it."""

import html
import itertools
from collections.abc import Callable, Iterable, Sequence

from kernel.errors import printable
from kernel.report.pictures import INKS, PAINTS, Example, Picture, Row, judged, paint_of
from kernel.solver.solution import Guess

CELL = 14
"""Pixels a side."""
DIGIT = 5
"""What each further digit of a picture's longest number adds to that."""

STYLE = """
.arc .shelf { display: flex; flex-wrap: wrap; gap: 6px 14px; align-items: flex-start; }
.arc .rows { display: flex; flex-wrap: wrap; gap: 10px 30px; margin: 8px 0; }
.arc .row { max-width: 100%; overflow-x: auto; }
.arc .row > code { display: block; max-width: 60ch; margin-bottom: 2px; background: none; }
.arc code { font: 12px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; white-space: pre-wrap; }
.arc .row > p { max-width: 44ch; margin: 0 0 2px; font-size: 12px; font-style: italic; }
.arc .inner { padding-left: 8px; border-left: 3px solid #0b5cad; }
.arc figure { margin: 0; }
.arc figcaption { font-size: 12px; text-align: left; }
.arc figure svg, .arc canvas { display: block; max-width: none; }
.arc .falling svg { max-width: 100%; }
.arc .falling text { fill: currentColor; }
"""


class Html(str):
    """Text that is markup already."""


type Painter = Callable[[Picture], Html]


def tag(name: str, *content: str, **attributes: object) -> Html:
    """An element. In an attribute's name, an underscore is a hyphen, or nothing at the end."""
    pairs = (f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"' for key, value in attributes.items())
    inner = (part if isinstance(part, Html) else html.escape(printable(part)) for part in content)
    return Html(f"<{name}{''.join(pairs)}>{''.join(inner)}</{name}>")


def code(program: str, **attributes: object) -> Html:
    """A program's text, which keeps its lines."""
    lines = (html.escape(printable(line)) for line in program.split("\n"))
    return tag("code", Html("\n".join(lines)), **attributes)


def svg(picture: Picture) -> Html:
    """A picture that needs no script, for notebooks."""
    height, width = len(picture.rows), len(picture.rows[0])
    parts = []
    for y, row in enumerate(picture.rows):
        for symbol, run in itertools.groupby(range(width), row.__getitem__):
            xs, paint = list(run), paint_of(symbol)
            parts.append(tag("rect", x=xs[0], y=y, width=len(xs), height=1, fill=PAINTS[paint]))
            for group in [xs] if len(symbol) == 1 else [[x] for x in xs]:  # Each place is that of one character.
                places = " ".join(f"{x}.5" for x in group)
                parts.append(tag("text", symbol * len(group), x=places, y=f"{y}.76", fill=INKS[paint]))
    frames = "".join(f"M{at % width}.1 {at // width}.1h.8v.8h-.8z" for at in picture.wrong)
    parts += [
        tag("path", d=frames, fill="none", stroke=ink, stroke_width=pen) for ink, pen in (("#000", 0.24), ("#fff", 0.1))
    ]
    side = CELL + DIGIT * (picture.digits - 1)
    looks = {
        "viewBox": f"0 0 {width} {height}",
        "font_size": round(0.7 * CELL / side, 2),
        "text_anchor": "middle",
        "shape_rendering": "crispEdges",
    }
    return tag("svg", *parts, width=side * width, height=side * height, **looks)


def figure(picture: Picture, paint: Painter) -> Html:
    return tag("figure", tag("figcaption", picture.caption), paint(picture) if picture.rows else "")


def rows_html(rows: Iterable[Row], paint: Painter) -> Html:
    def row_html(row: Row) -> Html:
        shelf = tag("div", *(figure(picture, paint) for picture in row.pictures), class_="shelf")
        about = tag("p", row.about) if row.about else ""
        return tag("div", tag("code", row.title), about, shelf, class_="row inner" if row.depth else "row")

    return tag("div", *map(row_html, rows), class_="rows")


def guessed_row(test: Example, guesses: Sequence[Guess]) -> Row:
    """A test input, the expected output if it is known, and the guesses."""
    drawn = [
        judged("fallback" if guess.fallback else f"guess {rank},", guess.grid, test.output)
        for rank, guess in enumerate(guesses, 1)
    ]
    return Row(test.title, [*test.row().pictures, *drawn])


def notebook_html(*parts: Html) -> str:
    return tag("div", tag("style", Html(STYLE)), *parts, class_="arc")
