"""Pictures in the terminal. Colour is left out of a pipe, and under NO_COLOR."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console
from rich.style import Style
from rich.text import Text

from kernel.errors import printable
from kernel.report.pictures import INKS, PAINTS, Picture, Row, paint_of

GAP = 3
LOOP_MARGIN = "| "
_STYLES = {symbol: Style(color=INKS[symbol], bgcolor=paint) for symbol, paint in PAINTS.items()}


def draw(heading: str, rows: Iterable[Row]) -> None:
    console = Console(soft_wrap=True)
    console.print(Text(printable(heading), "bold underline"))
    for row in rows:
        margin = LOOP_MARGIN * row.depth
        console.print(Text.assemble(margin, (printable(row.title), "bold")))
        if row.about:
            console.print(Text.assemble(margin, (printable(row.about), "italic")))
        for blocks in _shelves(row.pictures, console.width - len(margin)):
            for parts in itertools.zip_longest(*blocks, fillvalue=Text()):
                line = Text(margin)
                for part, block in zip(parts, blocks, strict=True):
                    line.append_text(part).append(" " * (_width(block) + GAP - len(part)))
                line.rstrip()
                console.print(line)
        console.print(margin.rstrip())


def _shelves(pictures: Sequence[Picture], width: int) -> Iterator[list[list[Text]]]:
    """As many pictures side by side as fit."""
    shelf: list[list[Text]] = []
    for block in map(_lines, pictures):
        if shelf and sum(_width(each) + GAP for each in shelf) + _width(block) > width:
            yield shelf
            shelf = []
        shelf.append(block)
    yield shelf


def _width(block: list[Text]) -> int:
    return max(map(len, block[:2]))


def _lines(picture: Picture) -> list[Text]:
    """Two characters a cell, which is about square, or more for long numbers. The first is a star if it is wrong."""
    lines, wrong, places = [Text(picture.caption)], set(picture.wrong), itertools.count()
    digits = picture.digits
    for row in picture.rows:
        lines.append(Text())
        for symbol, run in itertools.groupby(row):
            lines[-1].append(
                "".join(" *"[next(places) in wrong] + each.rjust(digits) for each in run), _STYLES[paint_of(symbol)]
            )
    return lines
