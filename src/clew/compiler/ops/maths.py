"""`math`, rounding, and conversions between kinds of number."""

import math
from functools import partial
from types import NoneType

from clew.compiler import shapes
from clew.compiler.ir import Operand
from clew.compiler.lower import calls
from clew.compiler.lower.builder import Builder, Value
from clew.compiler.ops.delegation import ask, delegated
from clew.compiler.ops.numbers import NUMBER, bits, boxed
from clew.compiler.ops.table import rule
from clew.compiler.runtime import floats, primitives, strings
from clew.compiler.runtime.primitives import Instruction
from clew.compiler.shapes import BOOL, FLOAT, INT, STR

_IN_LIBM = "exp log log2 log10 sin cos tan atan"
_IN_PYTHON = (
    f"{_IN_LIBM} sqrt log1p expm1 exp2 cbrt pow asin acos atan2 sinh cosh tanh asinh acosh atanh hypot degrees radians "
    "copysign fmod remainder gamma lgamma erf erfc ldexp nextafter ulp"
)
_INFINITIES = [sign + name for sign in ("", "+", "-") for name in ("inf", "infinity")]


def _magnitude(b: Builder, value: Value) -> Operand:
    return b.run(primitives.both, bits(b, value), floats.MAGNITUDE)


def _whole(rounding: Instruction, b: Builder, value: Value) -> Value:
    return Value(b.run(floats.to_integer, b.run(rounding, bits(b, value))), INT)


rule(int)(lambda b: b.constant(0))
rule([int, round, math.floor, math.ceil, math.trunc], int)(lambda b, value: value)
rule([int, math.trunc], float)(lambda b, value: Value(b.run(floats.to_integer, bits(b, value)), INT))
rule(math.floor, float)(partial(_whole, primitives.float_floor))
rule(math.ceil, float)(partial(_whole, primitives.float_ceiling))
rule(round, float)(partial(_whole, primitives.float_round))
rule(round, NUMBER, NoneType)(lambda b, value, digits: calls.apply(b, round, value))
rule(round, int, int)(lambda b, value, digits: ask(b, round, [value, digits], INT))
rule(round, float, int)(lambda b, value, digits: ask(b, round, [value, digits], FLOAT))
rule(round, NUMBER)(lambda b, value, *, ndigits: calls.apply(b, round, value, ndigits))
rule(int, str)(lambda b, text: Value(b.run(strings.to_integer, text), INT))
rule(int, str, int)(lambda b, text, base, /: ask(b, int, [text, base], INT))
rule(int, str)(lambda b, text, *, base: ask(b, int, [text], INT, {"base": base}))

rule(float)(lambda b: b.constant(0.0))
rule(float, float)(lambda b, value: value)
rule(float, int)(lambda b, value: boxed(b, bits(b, value)))


@rule(float, str)
def _float_of_text(b: Builder, text: Value) -> Value:
    if type(text.constant) is str and text.constant.lower() in _INFINITIES:
        return b.constant(float(text.constant))
    return ask(b, float, [text], FLOAT)


rule([(int, "real"), (float, "real")])(lambda b, value: value)
rule([int.conjugate, float.conjugate], (int, float))(lambda b, value: value)
rule((int, "imag"))(lambda b, value: b.constant(0))
rule((float, "imag"))(lambda b, value: b.constant(0.0))
rule(abs, float)(lambda b, value: boxed(b, _magnitude(b, value)))
rule(math.fabs, NUMBER)(lambda b, value: boxed(b, _magnitude(b, value)))
rule(math.isfinite, NUMBER)(lambda b, value: b.boolean(b.run(floats.is_finite, bits(b, value))))
rule(math.isinf, NUMBER)(lambda b, value: b.boolean(b.run(primitives.same, _magnitude(b, value), floats.INFINITY)))
rule(math.isnan, NUMBER)(lambda b, value: b.boolean(b.run(primitives.less, floats.INFINITY, _magnitude(b, value))))


def _in_libm(name: str, b: Builder, value: Value) -> Value:
    """Python has its own ways with big ints, and with results that are not finite."""
    result = b.run(primitives.float_root if name == "sqrt" else primitives.libm(name), bits(b, value))
    is_finite = b.run(floats.is_finite, result)
    return b.either(is_finite, lambda: boxed(b, result), lambda: ask(b, getattr(math, name), [value], FLOAT))


for _name in ("sqrt", *_IN_LIBM.split()):
    rule(getattr(math, _name), (float, lambda shape: shape is shapes.small))(partial(_in_libm, _name))
delegated([getattr(math, name) for name in _IN_PYTHON.split()], FLOAT, NUMBER, NUMBER, NUMBER)
delegated(math.dist, FLOAT, (tuple, list), (tuple, list))
delegated(math.isclose, BOOL, NUMBER, NUMBER)
delegated([math.modf, math.frexp], INT | FLOAT, NUMBER, into=tuple)
delegated([math.comb, math.perm, math.factorial, math.isqrt], INT, int, int)
delegated(float.is_integer, BOOL, float)
delegated(float.as_integer_ratio, INT, float, into=tuple)
delegated([bin, oct, hex], STR, int)
