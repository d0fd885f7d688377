"""The primitives, each declared by its signature."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from kernel.dsl.lift import MAX_ARITY, Function, addresses, lift
from kernel.dsl.piece import Ints
from kernel.dsl.types import Type, declared
from kernel.jit import helper


@dataclass(frozen=True, eq=False)
class Primitive:
    name: str
    parameters: tuple[Type, ...]
    result: Type
    function: Function
    """The definition, for one example."""
    build: Callable[[], Function]
    """Makes `kernel`."""
    custom: bool = False
    """A user's own."""
    addresses: Callable[[], tuple[int, ...]] | None = None
    """How compiled code calls it, if it is compiled."""

    @cached_property
    def kernel(self) -> Function:
        """`(arena, a, b, c, d) -> value`, where unused places repeat an argument or hold a constant number."""
        return self.build()

    def __call__(self, arena: Ints, *arguments: int) -> int:
        return self.kernel(arena, *(arguments * MAX_ARITY)[:MAX_ARITY])


PRIMITIVES: dict[str, Primitive] = {}
UNDO: dict[str, Primitive] = {}
"""For each view, the primitive that takes a result, with the view's further arguments, back to the original frame."""


def _register[F: Callable[..., Any]](function: F, required: int) -> F:
    signature = inspect.signature(function)
    kinds, codecs = zip(*(declared(parameter.annotation) for parameter in signature.parameters.values()), strict=True)
    result, codec = declared(signature.return_annotation)
    name = function.__name__.rstrip("_")
    if name in PRIMITIVES:
        raise TypeError(f"the name {name} is taken")
    build, locate = (partial(step, function, codecs, codec, required) for step in (lift, addresses))
    PRIMITIVES[name] = Primitive(name, kinds, result, function, build, addresses=locate)  # type: ignore[arg-type]
    return helper(function)


def primitive[F: Callable[..., Any]](function: F) -> F:
    """Add a compiled function of one example to the language. It is undefined wherever an argument is."""
    return _register(function, required=MAX_ARITY)


def lenient_primitive[F: Callable[..., Any]](function: F) -> F:
    """As `primitive`, but arguments after the first may be undefined: they arrive empty."""
    return _register(function, required=1)


def total_primitive[F: Callable[..., Any]](function: F) -> F:
    """As `primitive`, but any argument may be undefined."""
    return _register(function, required=0)


def undoes[F: Callable[..., Any]](view: Callable[..., Any]) -> Callable[[F], F]:
    """Add a primitive as the inverse of `view`, which `within` then accepts."""

    def register(function: F) -> F:
        registered = primitive(function)
        UNDO[view.__name__] = PRIMITIVES[function.__name__]
        return registered

    return register
