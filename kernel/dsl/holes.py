"""Holes: the `?` of a hint, which stands for any argument and takes its type from where it is used."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from kernel.dsl import lift
from kernel.dsl.terms import Term
from kernel.dsl.types import IMAGE, LAYERS, NUMBERS, PALETTE, TURNS, Type

HOLE = "hole"
"""The `op` of a hole. Its `data` is a tuple of the types that may fill it."""
_LISTS = {kind.member: kind for kind in (PALETTE, NUMBERS, TURNS, LAYERS) if kind.member}
"""By their members. Of those that a loop's body allows, a hole is taken for the last."""


@dataclass(frozen=True, eq=False, repr=False)
class Open(Type):
    """While a hint is read: the type of a hole, or with a `member`, of a list of what a hole gives."""

    name: str = "?"
    codec: lift.Codec = lift.PIECE
    kinds: list[Type] = field(default_factory=list)
    """What its uses so far allow. Empty before the first."""
    looped: list["Open"] = field(default_factory=list)
    """Once a loop runs over the hole, the type of its members."""


def fits(found: Type, wanted: Sequence[Type]) -> bool:
    """Whether a value of type `found` may stand where one of `wanted` is. An open type narrows to them."""
    if not isinstance(found, Open):
        return any(kind.accepts(found) for kind in wanted)
    if found.member:
        return fits(found.member, [kind.member for kind in wanted if kind in (LAYERS, NUMBERS) and kind.member])
    if found.looped:
        [member] = found.looped
        lists = [kind for kind in member.kinds if _LISTS.get(kind) in wanted]
        member.kinds[:] = lists or member.kinds
        return bool(lists)
    kept = [old if new.accepts(old) else new for old in found.kinds or wanted for new in wanted if _meet(old, new)]
    found.kinds[:] = kept or found.kinds
    return bool(kept)


def _meet(one: Type, other: Type) -> bool:
    return one.accepts(other) or other.accepts(one)


def member_of(kind: Type) -> Type | None:
    """What a loop over a value of this type binds."""
    if not isinstance(kind, Open) or kind.member:
        return kind.member
    if kind.kinds:
        return kind.kinds[0].member
    kind.looped[:] = kind.looped or [Open(kinds=list(_LISTS))]
    return kind.looped[0]


def settled(term: Term) -> Term:
    """`term` with the types of its holes fixed. One that nothing uses is an image."""
    if term.op == HOLE and term.data.looped:
        return Term(HOLE, (), (_LISTS[term.data.looped[0].kinds[-1]],))
    if term.op == HOLE:
        return Term(HOLE, (), tuple(term.data.kinds) or (IMAGE,))
    return Term(term.op, tuple(map(settled, term.args)), term.data)
