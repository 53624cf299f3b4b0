"""The reader, on whichever version of Python runs the tests. The cases are text, so that they can be unidiomatic."""

import operator
import sys
from collections import Counter
from copy import deepcopy
from types import CodeType

import pytest
from ir_interpreter import Interpreter

from clew.compiler.ir import Line
from clew.compiler.read.reader import read

PRELUDE = """
import dataclasses

@dataclasses.dataclass
class Point:
    x: int
    y: int
    def moved(self, by=1, *, up=0): return Point(self.x + by, self.y + up)

class Keys:
    first = "k"
    def __getitem__(self, key): return key
    def __lt__(self, other): return other

def echo(*args, **kwargs): return args, kwargs
total = 0
"""
INPUTS = [(0, []), (1, [3]), (2, [1, 0, 2]), (3, [4, 5, 6, 7]), (None, [0, 0])]
MANY_KEYWORDS = ", ".join(f"k{i}=a" for i in range(20))

# Each is the body of `f(a, b)`.
CASES = {
    "arithmetic": "return a + 2, a - 2, a * 2, a / 2, a // 2, a % 2, a ** 2, a << 2, a >> 1, a & 2, a | 2, a ^ 2",
    "in place": "a += 9; a -= 1; a *= 5; a //= 2; a %= 7; a **= 2; a <<= 3; a >>= 1; a |= 1; a ^= 6; a &= 29; return a",
    "unary": "return -a, +a, ~a, not a, not not b, not not (Keys() < a)",
    "comparisons": "return a < 1, a <= 1, a == 1, a != 1, a > 1, a >= 1, 0 < a < 3 != len(b)",
    "identity": "return a is None, a is not None, a in b, a not in b, not a in b, 1 if a is None else 2",
    "short circuits": "return a or b, a and b, (a and b or 5), (a or b) and (b or a), not (a and b)",
    "conditionals": "return echo(a, b if a else a, k=1 if b else 2 if a else 3)",
    "swap": "a, b = b, a\nc = d = a\na, b, c = c, a, b\nreturn a, b, c, d",
    "assigned while on the stack": "return a, (a := 5), a, (b if (a := len(b)) else a), a",
    "assigned on one side": "return a, (b and (a := 7)), a",
    "assigned in a comprehension": "return a, [(a := x) for x in b], a",
    "assigned in finally": "try:\n return a\nfinally:\n for a in b: pass",
    "assigned in a try in finally": "try:\n return a\nfinally:\n try: a = 9; a = b[2]\n except IndexError: pass",
    "unbound": "if a: x = 1\nreturn x",
    "unbound after a loop": "for x in b: pass\nreturn x",
    "deleted": "for _ in b:\n c = a\n del a\nreturn 1",
    "unbound in a handler": "try:\n x = b[1]\n y = b[3]\nexcept IndexError:\n return x\nreturn y",
    "global": "global total\ntotal = 1\ntotal += a\nreturn total",
    "imports": "import math\nfrom os.path import join as j, sep\nreturn math.gcd(a, 6), j('a', sep)",
    "displays": "return [1, 2, 3], {1, 2, 3}, {a}, {a: b}, {'x': a, 'y': b}, [*b, a], (*b, a), {*b, a}",
    "keyword unpacking": "return echo(1, k=2, **{'m': a}, n=b)",
    "dict unpacking": "return {**{1: a}, 2: b}",
    "subscripts": "b[0] = a\nb[-1] += 1\ndel b[0]\nreturn b",
    "slices": "b[1:2] = [a, a]\nb[:1] += [1]\ndel b[::3]\nreturn b[a:], b[:2], b[::-1], b[:], Keys()[1:2, 3]",
    "unpacking": "x, *y, z = b\n(p, q), r = (x, y), z\nreturn p, q, r",
    "attributes": "p = Point(a, 2)\np.x = 5\np.y += a\nreturn p.moved(), p.moved(a, up=3), Point.moved(p, by=2)",
    "spread": "return echo(*b), echo(a, *b, k=a, j=2), Point(1, 2).moved(*b[:1], up=a)",
    "many keywords": f"return echo({MANY_KEYWORDS}, z=(a := 7))",
    "many keywords, and a branch": f"return echo({MANY_KEYWORDS}, z=1 if a else 2)",
    "many constants": "return [" + ", ".join(f"a and {i}" for i in range(300)) + "]",
    "f-strings": "return f'{a}', f'{a!r:>{len(b)}} {b!s}{\"é\"!a}', '%s-%r' % (a, b)",
    "assert": "assert a\nassert a > 1, f'{b}'",
    "loops": "for x in b:\n if x == 0: continue\n if x == 5: break\n a += x\nelse: a = -a\nreturn a",
    "while": "while a:\n a -= 1\n if a == 2: continue\n b.append(a)\nwhile True:\n if not b: return a\n a += b.pop()",
    "nested loops": "for x in b:\n for y in b:\n  if x > y: return x, y",
    "comprehensions": "return [x + y for x in b if x for y in b], {x for x in b}, {x: [x for _ in b] for x in b}",
    "hidden variable": "return a, [a for a in b], a",
    "hidden unbound variable": "if a: x = 1\ny = [x for x in b]\nreturn x",
    "hidden variable in a try": "x = 9\ntry: return [1 // x for x in b]\nexcept ZeroDivisionError: return x",
    "captured in a comprehension": "return [g() for g in [lambda: x for x in b]]",
    "hidden free variable": "def g(): return [a for a in b], a\nreturn g()",
    "generator expressions": "return any(x for x in b), all(x > a for x in b), tuple(x for x in b), sum(x for x in b)",
    "eager iter": "g = (x for x in a)\nreturn 1",
    "closures": "def g():\n nonlocal a\n a += 1\n return lambda: (a, b)\nreturn g()(), a",
    "defaults": "def g(p, q=a, r=2, /, *s, t=b, u=3, **v): return p, q, r, s, t, u, v, b\nreturn g(1, u=4, w=5)",
    "assigned between defaults": "def g(p=a, *, q=(a := 8)): return p, q\nreturn g()",
    "annotations": "def g(p: list[int] = (), *q: int | None) -> dataclasses.Field: return p, a\nreturn g()",
    "decorator": "@echo\ndef g(): return a\nreturn g[0][0]()",
    "generator": "for x in b:\n got = yield x\n yield got, (lambda: a)()",
    "yield from": "def g():\n yield from b\n return a\nyield 1, (yield from g()) if b else 2",
    "yield in a try": "for x in b:\n try: yield 1 // x\n except (ZeroDivisionError, KeyError): yield from b",
    "except": "try: x = b[a]\nexcept IndexError: x = -1\nexcept TypeError as e: x = type(e)\nelse: x += 1\nreturn x",
    "name cleared after except": "e = 1\ntry: b[a]\nexcept IndexError as e: pass\nreturn e",
    "finally": "for x in b:\n try:\n  if x == 1: continue\n  if x == 5: break\n  1 // x\n finally: b[0] += 9\nreturn b",
    "return in a handler": "try: b[9]\nexcept Exception as e:\n for x in b: return x, a\n return [1 // a for _ in 'x']",
    "bare raise": "try: b[a]\nexcept Exception:\n try: {}[1]\n except KeyError: pass\n raise",
    "raise from": "try:\n raise KeyError(a) from ValueError(b)\nexcept KeyError as e: return e.args, e.__cause__.args",
    "retry": "while True:\n try: return 6 // b.pop()\n except ZeroDivisionError: continue",
    # Patterns
    "values": "match a:\n case 0 | 1: return 'low'\n case None: return b\n case n if n > 2: return n",
    "sequences": "match b:\n case []: return 0\n case [x]: return x\n case [1, *r]: return r\n case [*_, z]: return z",
    "mappings": "match {'k': a, 1: b}:\n case {'k': 0}: return 0\n case {Keys.first: 1 | 2 as v, **r}: return v, r",
    "classes": "match Point(a, b):\n case Point(0): return 0\n case Point(int(n), y=[_, *r]): return n, r",
}

OBSTACLES = {
    "with a as c, b:\n return c": "`with`",
    "class C:\n x = a": "class",
    "global total\ndel total": "global",
    "del a.x": "attribute",
    "g = lambda: a\ndel a": "inner function",
    "try: a()\nexcept* ValueError: pass": "except*",
    "from . import x": "relative",
    "import os.path": "os.path",
    "await a\nasync with a: pass\nasync for x in b: yield x": "async",
    "try: yield\nfinally: a()": "yield",
    "try: yield from b\nfinally:\n try: a()\n except KeyError: pass": "yield",
    "try: yield\nexcept KeyError: pass\nexcept: pass": "yield",
    "try: yield\nexcept (KeyError, GeneratorExit): pass": "yield",
    "try:\n try: yield\n except KeyError: pass\nexcept BaseException: pass": "yield",
    "try:\n try: a()\n except KeyError as e: yield\nfinally: a()": "yield",
    **({"t'{a!r:3} {b}'": "t-string"} if sys.version_info >= (3, 14) else {}),
}

NAMESPACE = {"__name__": __name__}
exec(PRELUDE, NAMESPACE)


def define(body):
    header = "async def" if "await" in body else "def"
    exec(f"{header} f(a, b):\n " + body.replace("\n", "\n "), NAMESPACE)
    return NAMESPACE.pop("f")


def ops(body):
    return list(read(define(body).__code__).ops())


def names(body):
    return [op.name for op in ops(body)]


def outcome(function, args):
    args = deepcopy(args)
    try:
        result = function(*args)
        return repr(list(result) if hasattr(result, "__next__") else result), args
    except Exception as error:
        return type(error), error.args if isinstance(error, AssertionError) else None, args


@pytest.mark.parametrize("case", CASES)
def test_the_ir_does_what_the_function_does(case):
    function, interpreter = define(CASES[case]), Interpreter()
    for args in INPUTS:
        assert outcome(interpreter.wrap(function), args) == outcome(function, args)
        assert interpreter.handling is None


def test_super_is_given_its_arguments():
    class Base:
        def name(self):
            return "base"

    class Derived(Base):
        def name(self):
            return super().name(), super().name.__name__, super().__thisclass__

        def captured(self):
            return super().name(), (lambda: self)()

    for method in (Derived.name, Derived.captured):
        instance = Derived()
        assert Interpreter().wrap(method)(instance) == method(instance)


@pytest.mark.parametrize("body", OBSTACLES)
def test_an_obstacle_is_named_and_reading_goes_on(body):
    found = ops(f"if b:\n {body.replace(chr(10), chr(10) + ' ')}\nb.last")
    causes = {op.detail[0] for op in found if op.name == "unsupported"}
    assert len(causes) == 1
    assert OBSTACLES[body] in causes.pop()
    assert any(op.detail == "last" for op in found)


@pytest.mark.parametrize("body", ["try: a()\nfinally: yield", "try: a()\nexcept BaseException as e: yield"])
def test_a_yield_in_the_clause_itself_is_no_obstacle(body):
    assert "unsupported" not in names(body)


@pytest.mark.parametrize("test", ["a is None", "(a := b()) is None"])
def test_a_test_names_the_variable_itself(test):
    compare, branch = read(define(f"if {test}: return 1").__code__).entry.ops[-2:]
    assert (compare.args[0].value, compare.args[1], compare.args[2].value) == (operator.is_, "a", None)
    assert (branch.name, branch.args) == ("branch", compare.targets)


def test_an_iterator_stays_in_one_register():
    found = ops("for x in b:\n try: yield [y or a for y in x]\n except KeyError: yield from a")
    iterators = {op.targets[0] for op in found if op.name == "call" and getattr(op.args[0], "value", None) is iter}
    assert {op.args[0] for op in found if op.name == "next"} <= iterators
    assert not any(op.name == "copy" and op.args[0] in iterators for op in found)


def test_only_a_merge_assigns_a_temporary_twice():
    assigned = Counter(target for op in ops("return a, echo(b, 1 if a else 2), a.x, a.y") for target in op.targets)
    assert sorted(assigned.values())[-2:] == [1, 2]


def test_a_definition_leaves_nothing_but_the_function():
    found = names("def g(p: list[int] = b, *, q: dataclasses.Field | None = 1) -> tuple[int, ...]: return a")
    assert found == ["cell", "function", "copy", "return"]


def test_there_is_no_handler_without_a_try():
    function = read(define("yield from [x for x in b]\nyield {x: [y for y in x] for x in b}").__code__)
    assert not any(block.handler for block in function.blocks())


def test_a_variable_that_is_plainly_bound_is_not_checked():
    assert "check" not in names("x = a\nfor y in b:\n x += y\nreturn x")


def test_an_empty_loop_is_read():
    assert set(names("while True: pass")) == {"jump"}


def test_operations_know_their_line():
    code = define("x = a.first\nreturn x.second").__code__
    assert [op.lines for op in read(code).ops() if op.name == "attribute"] == [(Line(code, 2),), (Line(code, 3),)]


def test_code_is_remembered_by_identity():
    one, other = (
        next(it for it in compile("lambda: 1", name, "eval").co_consts if isinstance(it, CodeType)) for name in "ab"
    )
    assert one == other
    assert read(one) is read(one)
    assert read(other).entry.ops[0].lines[0].code is other
