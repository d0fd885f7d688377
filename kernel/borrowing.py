"""Arrays that compiled code passes around without counting references, which takes an atomic step each time."""

from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic


def _uncounted(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = cgutils.get_null_value(array.meminfo.type)
        return array._getvalue()
    members = zip(kind, cgutils.unpack_tuple(builder, value), strict=True)
    return context.make_tuple(builder, kind, [_uncounted(context, builder, *member) for member in members])


@intrinsic
def borrowed(_context: Any, arrays: Any) -> Any:
    """An array, or a tuple of them, that the kernel's caller keeps alive."""
    return arrays(arrays), lambda context, builder, _signature, args: _uncounted(context, builder, arrays, args[0])
