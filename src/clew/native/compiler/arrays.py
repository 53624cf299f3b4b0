"""Arrays held by an object, with cheaper indexing than Numba's own.

Numba wraps a negative index and then tests both ends. Here one unsigned comparison passes every
ordinary index, and the rest is out of the way.
"""

import enum
import operator
from typing import Any

import numpy as np
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed, lower_builtin, lower_cast
from numba.extending import models, register_model
from numba.np import arrayobj

from clew.native.layout import Array


class Indexing(enum.Enum):
    CHECKED = enum.auto()
    UNCHECKED = enum.auto()  # a negative index still counts from the end
    TRUSTED = enum.auto()  # never negative


class FieldArray(types.Array):
    def __init__(self, array: Array, indexing: Indexing) -> None:
        self.indexing = indexing
        layout = "C" if array.contiguous else "A"
        super().__init__(from_dtype(np.dtype(array.dtype)), array.ndim, layout, readonly=not array.writable)

    @property
    def key(self) -> Any:
        return *super().key, self.indexing

    @property
    def mangling_args(self) -> Any:
        name, arguments = super().mangling_args
        return name, [*arguments, self.indexing.name]


register_model(FieldArray)(models.ArrayModel)


@lower_cast(FieldArray, types.Array)
@lower_cast(types.Array, FieldArray)
@lower_cast(FieldArray, FieldArray)
def _same_array(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


def _position(context: Any, builder: Any, index: Any, size: Any, indexing: Indexing) -> Any:
    """The index counted from the start."""
    if indexing is Indexing.TRUSTED:
        return index
    position = cgutils.alloca_once_value(builder, index)
    checked = indexing is Indexing.CHECKED
    unusual = builder.icmp_unsigned(">=", index, size) if checked else cgutils.is_neg_int(builder, index)
    with builder.if_then(unusual, likely=False):
        wrapped = builder.add(index, size)
        if checked:
            with builder.if_then(builder.icmp_unsigned(">=", wrapped, size), likely=False):
                context.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        builder.store(wrapped, position)
    return builder.load(position)


def _element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """The address of the one element that signed integers pick, or None for any other kind of index."""
    (kind, index_kind), (value, index) = signature.args[:2], arguments[:2]
    many = isinstance(index_kind, types.BaseTuple)
    kinds = list(index_kind) if many else [index_kind]
    if len(kinds) != kind.ndim or not all(isinstance(axis_kind, types.Integer) for axis_kind in kinds):
        return None
    if kind.indexing is Indexing.CHECKED and types.uint64 in kinds:
        return None  # as int64, a huge index would pass for a negative one
    indices = cgutils.unpack_tuple(builder, index, len(kinds)) if many else [index]
    array = arrayobj.make_array(kind)(context, builder, value)
    positions = [
        _position(context, builder, context.cast(builder, axis_index, axis_kind, types.intp), size, kind.indexing)
        for axis_index, axis_kind, size in zip(indices, kinds, cgutils.unpack_tuple(builder, array.shape), strict=True)
    ]
    return cgutils.get_item_pointer(context, builder, kind, array, positions)


@lower_builtin(operator.getitem, FieldArray, types.Integer)
@lower_builtin(operator.getitem, FieldArray, types.BaseTuple)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, index_kind = signature.args
    if (address := _element(context, builder, signature, arguments)) is not None:
        item = arrayobj.load_item(context, builder, kind, address)
        return impl_ret_borrowed(context, builder, signature.return_type, item)
    many = isinstance(index_kind, types.BaseTuple)
    general = arrayobj.getitem_array_tuple if many else arrayobj.getitem_arraynd_intp
    return general(context, builder, signature, arguments)


@lower_builtin(operator.setitem, FieldArray, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind, _, value_kind = signature.args
    if (address := _element(context, builder, signature, arguments)) is None:
        return arrayobj.setitem_array(context, builder, signature, arguments)
    value = context.cast(builder, arguments[2], value_kind, kind.dtype)
    return arrayobj.store_item(context, builder, kind, value, address)
