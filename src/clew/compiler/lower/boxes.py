"""NumPy's scalars as the parts that `runtime.scalars` describes."""

import numpy as np

from clew.compiler import shapes
from clew.compiler.runtime import scalars
from clew.compiler.shapes import Type

_FORMS = {"i": scalars.SIGNED, "u": scalars.SIGNED, "f": scalars.FLOATING, "b": scalars.TRUTH}


def form_of(cls: type) -> int:
    dtype = np.dtype(cls)
    return scalars.UNSIGNED if dtype == np.uint64 else _FORMS[dtype.kind]


def contents(cls: type, is_widened: bool = False) -> Type:
    """The type of the Python number in it. In a kernel, a narrow one may hold more than its class allows."""
    form = form_of(cls)
    if form == scalars.SIGNED:
        return shapes.WORD if is_widened or np.dtype(cls).itemsize == 8 else shapes.SMALL
    return {scalars.UNSIGNED: shapes.INT, scalars.FLOATING: shapes.FLOAT, scalars.TRUTH: shapes.BOOL}[form]


def scalars_in(found: Type) -> Type:
    return Type(shape for shape in found if shape.family is shapes.Scalar)
