"""What an error tells the writer of a program."""

import pytest

from kernel.dsl.parser import ProgramError
from kernel.dsl.program import UndefinedError, parse


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("strip", "strip takes 2 arguments, not 0: strip(image: Image, colour: Colour) -> Image"),
        ("strip(input)", "strip(image: Image, colour: Colour) -> Image; one argument is left out"),
        ("crop | objects | top", "objects(image: Image, link: Link) -> Layers"),
        ("strip(input, colour=red)", "without their names: strip(image: Image, colour: Colour)"),
        ("rows | map | top", "map takes 2 arguments, not 1: map(list, body)"),
        ("turn(90)", "the Turn constants are unturned, flip_x,"),
        ("keep(gray)", "did you mean 'grey'?"),
        ("[[gray]]", "did you mean 'grey'?"),
        ("paint({keep(red): cyan})", "did you mean 'azure'?"),
        ("rotate(input, clockwise)", "did you mean 'turn'? It is called as turn(image: Image, how: Turn)"),
        ("keep(Red)", "did you mean 'red'?"),
        ("recolor(red)", "did you mean 'recolour'?"),
        ("transpose(input)", "'transpose' is a constant of type Turn, not a function; pass it to one, such as turn("),
        ("crop | flip_x", "'flip_x' is a constant"),
        ("shape = crop; shape", "'shape' is a constant of type Measure: choose another name"),
        ("x = crop; crop | x", "'x' names a value"),
        ("crop(grid)", "the program's grid is 'input'"),
        ("zzzz", "grammar --reference"),
    ],
)
def test_a_mistake_in_the_text_says_what_to_write(text, message):
    with pytest.raises(ProgramError) as raised:
        parse(text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("keep(red) | crop | tile(2)", "the step crop(keep(input, red)) has no result"),
        ("idle = crop(keep(grey)); x = crop(keep(red)); overlay(x, input)", "the step crop(keep(input, red)) has"),
        ("overlay(input, crop(keep(red))) | trim(3)", "the step trim("),
        ("within(facing(input, transpose), scale(99))", "the step scale(input, 99) has"),
        ("rows | map(keep(red) | crop) | top", "the step map(rows(input), keep(red) | crop) has"),
        ("uniform(12)", "numbers above 9"),
    ],
)
def test_an_undefined_result_names_its_step(text, message):
    with pytest.raises(UndefinedError) as raised:
        parse(text)([[1]])
    assert message in str(raised.value)
