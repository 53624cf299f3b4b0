"""`tobytes`, for use as a key. Bytes can be compared, hashed, measured and shown, and no more.

They are a box around a pair: a mark that no other tuple has, and a string with a character for each byte.
"""

from functools import partial

import numpy as np

from clew.compiler import shapes
from clew.compiler.arrays.asking import natively
from clew.compiler.arrays.views import View
from clew.compiler.arrays.words import Guard
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops import logic
from clew.compiler.ops.table import rule
from clew.compiler.runtime import strings


@natively(np.ndarray.tobytes, np.ndarray)
def _to_bytes(b: Builder, guard: Guard, array: Value, /) -> Value:
    def of(view: View) -> Value:
        return Value(view.data.through(strings.from_bytes, view.count * view.dtype.itemsize).operand, shapes.STR)

    whole = View.of(b, array)
    text = b.either(whole.is_contiguous().operand, lambda: of(whole), lambda: of(whole.copy()))
    return b.box(bytes, bytes, b.tuple([b.only(shapes.unbound), text]))


def _on_text(function: object, b: Builder, /, *args: Value) -> Value:
    return calls.apply(b, function, *(calls.tuple_item(b, b.get(arg, 0), 1) for arg in args))


for _function in (len, *logic.TRUTH):
    rule(_function, bytes)(partial(_on_text, _function))
for _relation in logic.RELATIONS:
    rule(_relation, bytes, bytes)(partial(_on_text, _relation))
