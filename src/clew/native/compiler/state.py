"""The Numba type of an object: a pointer to its block of words (see `clew.native.layout`)."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import models, register_model
from numba.np.arrayobj import make_array, populate_array

from clew.native.compiler.arrays import FieldArray, Indexing
from clew.native.layout import Layout
from clew.native.survey import Constant, Function, Library, Method, State

WORD = ir.IntType(64)
_serials = itertools.count()


class StateType(types.Type):
    """`translate` gives the Numba form of a part of the survey. `assigned` gathers the scalars written."""

    def __init__(self, state: State, layout: Layout, indexing: Indexing, translate: Callable[[Any], Any]):
        super().__init__(f"{state.name}#{next(_serials)}")
        self.members = state.members
        self.layout = layout
        self.indexing = indexing
        self.translate = translate
        self.assigned: dict[str, str] = {}

    def field_type(self, name: str) -> Any:
        if scalar := self.layout.scalars.get(name):
            return from_dtype(np.dtype(scalar.dtype))
        if array := self.layout.arrays.get(name):
            return FieldArray(array, self.indexing)
        return None

    def method_type(self, name: str) -> Any:
        return types.Dispatcher(self.translate(self.members[name].function))


@register_model(StateType)
class StateModel(models.PrimitiveModel):
    def __init__(self, manager: Any, state: StateType) -> None:
        super().__init__(manager, state, WORD.as_pointer())


@infer_getattr
class StateAttributes(AttributeTemplate):
    key = StateType

    def generic_resolve(self, state: StateType, name: str) -> Any:
        member = state.members.get(name)
        if isinstance(member, Method):
            if member.is_property:
                return state.method_type(name).get_call_type(self.context, (state,), {}).return_type
            return types.BoundFunction(_method_template(state, name), state)
        if isinstance(member, Constant | Function | Library):
            return self.context.resolve_value_type(state.translate(member))
        return state.field_type(name)


_lowered_methods: set[str] = set()


def _method_template(state: StateType, name: str) -> Any:
    class MethodTemplate(AbstractTemplate):
        key = (StateType, name)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return state.method_type(name).get_call_type(self.context, (state, *arguments), keywords).as_method()

    if name not in _lowered_methods:
        _lowered_methods.add(name)

        @lower_builtin((StateType, name), StateType, types.VarArg(types.Any))
        def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _call_method(context, builder, name, signature, arguments)

    return MethodTemplate


def _call_method(context: Any, builder: Any, name: str, signature: Any, arguments: Any) -> Any:
    function = context.get_function(signature.args[0].method_type(name), signature)
    return function(builder, arguments)


def _word(builder: Any, block: Any, offset: int) -> Any:
    return builder.gep(block, [WORD(offset)], inbounds=True)


@lower_getattr_generic(StateType)
def _get(context: Any, builder: Any, state: StateType, block: Any, name: str) -> Any:
    member, kind = state.members[name], state.field_type(name)
    if isinstance(member, Method):
        signature = state.method_type(name).get_call_type(context.typing_context, (state,), {})
        return _call_method(context, builder, name, signature, [block])
    if kind is None:
        value = state.translate(member)
        return context.get_constant_generic(builder, context.typing_context.resolve_value_type(value), value)
    offset = state.layout.offsets[name]
    word = builder.load(_word(builder, block, offset))
    if isinstance(kind, FieldArray):
        sizes = [builder.load(_word(builder, block, offset + 1 + i)) for i in range(2 * kind.ndim)]
        return _array(context, builder, kind, word, sizes)
    if kind == types.boolean:
        return builder.icmp_unsigned("!=", word, WORD(0))
    return builder.bitcast(word, context.get_value_type(kind))


def _array(context: Any, builder: Any, kind: FieldArray, address: Any, sizes: list[Any]) -> Any:
    # With no owner, LLVM can see that counting references to it does nothing.
    array = make_array(kind)(context, builder)
    element = context.get_data_type(kind.dtype)
    populate_array(
        array,
        data=builder.inttoptr(address, element.as_pointer()),
        shape=cgutils.pack_array(builder, sizes[: kind.ndim], WORD),
        strides=cgutils.pack_array(builder, sizes[kind.ndim :], WORD),
        itemsize=context.get_abi_sizeof(element),
        meminfo=None,
    )
    return array._getvalue()


@lower_setattr_generic(StateType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    state, (block, value) = signature.args[0], arguments
    if name in state.layout.scalars:  # an array is only ever assigned itself, by `+=` and the like
        kind = state.field_type(name)
        value = context.cast(builder, value, signature.args[1], kind)
        word = builder.zext(value, WORD) if kind == types.boolean else builder.bitcast(value, WORD)
        builder.store(word, _word(builder, block, state.layout.offsets[name]))
