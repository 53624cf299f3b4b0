"""Runs a module's `main` plain and wrapped, and compares everything that Python code could see of the two."""

import hashlib
import io
import linecache
import sys
import traceback
import warnings
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from enum import Enum
from itertools import zip_longest
from types import ModuleType
from typing import NamedTuple

import numpy as np

import clew

STEPS = 10_000  # of a generator, in case a wrong one never ends


class Node(NamedTuple):
    """The description of a value: a label, and (name, Node) for each of its parts."""

    label: str
    parts: tuple = ()

    def __str__(self):
        parts = (str(part) if name.startswith("[") else f"{name}={part}" for name, part in self.parts)
        return f"{self.label}({', '.join(parts)})" if self.parts else self.label


def difference(source, wrap):
    """Say how `wrap(main)` first departs from `main`, or return None. A clew.CompileError is passed on."""
    expected, found = observe(source, lambda main: main), observe(source, wrap)
    for (moment, plain), (_, wrapped) in zip(expected, found, strict=False):
        if plain != wrapped:
            return f"{moment}: {contrast(plain, wrapped)}"
    return None


def contrast(expected, found):
    """Describe the innermost of the first parts that differ, and the value around it if that is short."""
    path, around = "", ""
    while expected.label == found.label:
        pairs = zip_longest(expected.parts, found.parts, fillvalue=("", Node("nothing")))
        (name, left), (other, right) = next(pair for pair in pairs if pair[0] != pair[1])
        around = f", in {expected}" if path and len(str(expected)) < 100 else ""
        if name != other:
            expected, found = Node(f"{name} {left}".strip()), Node(f"{other} {right}".strip())
            break
        path, expected, found = path + (name if name.startswith("[") else f".{name}"), left, right
    return f"{path.lstrip('.') or 'outcome'}: expected {str(expected)[:200]}, found {str(found)[:200]}{around}"


@contextmanager
def loaded(source, remember=True):
    """Execute the source as a fresh module, whose text `inspect` and tracebacks can find if `remember` is set."""
    name = f"fuzzed_{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    module = ModuleType(name)
    module.__file__ = f"<{name}>"
    if remember:
        linecache.cache[module.__file__] = (len(source), None, source.splitlines(keepends=True), module.__file__)
    sys.modules[name] = module  # dataclasses look there
    try:
        exec(compile(source, module.__file__, "exec"), vars(module))
        yield module
    finally:
        del sys.modules[name]
        linecache.cache.pop(module.__file__, None)


def data_globals(module):
    return {
        name: value
        for name, value in sorted(vars(module).items())
        if not (name.startswith("__") or callable(value) or isinstance(value, ModuleType))
    }


def observe(source, wrap):
    """Return (moment, Node) for the state before each call, after it, and after each step of a generator."""
    moments = []
    with loaded(source) as module:
        function, describer = wrap(module.main), Describer(module)

        def record(moment, action, *arguments):
            """Do the action, describe what follows, and return how it ended."""
            with warnings.catch_warnings(record=True) as caught, redirect_stdout(io.StringIO()) as output:
                warnings.simplefilter("always")
                try:
                    outcome = {"result": action(*arguments)}
                except clew.CompileError:
                    raise
                except Exception as error:
                    outcome = {"raised": error, "line": innermost_line(error, module.__file__)}
            # NumPy's are of this class. The compiler may well set off others.
            warned = tuple(str(warning.message) for warning in caught if warning.category is RuntimeWarning)
            state = {"printed": output.getvalue(), "warnings": warned, "arguments": call, **data_globals(module)}
            moments.append((moment, describer.describe({**outcome, **state})))
            return outcome

        for number, call in enumerate(module.arguments()):
            record(f"before call {number}", lambda: None)  # numbers the original objects
            result = record(f"call {number}", function, *call).get("result")
            for step in range(STEPS if isinstance(result, Iterator) else 0):
                if "raised" in record(f"call {number}, step {step}", next, result):
                    break
    return moments


def innermost_line(error, filename):
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == filename]
    return lines[-1] if lines else None


class Describer:
    """Describes values. A mutable object keeps its number for the whole run, which shows every aliasing."""

    def __init__(self, module):
        self.module = module
        self.numbers = {}  # by id, each with its object, so that no id is used again
        self.described = set()

    def describe(self, values):
        self.described = set()
        return Node("state", tuple((name, self.node(value)) for name, value in values.items()))

    def node(self, value):
        kind = type(value)
        if value is None or kind in (bool, float, str, range):
            return Node(repr(value))
        if kind is int:
            return Node(repr(value) if value.bit_length() < 10_000 else hex(value))  # repr has a limit
        if isinstance(value, Iterator):
            return Node("an iterator")
        label = kind.__qualname__
        if kind.__module__.startswith("fuzzed_") and vars(self.module).get(label) is not kind:
            label += " of another module"
        if isinstance(value, Enum | np.generic):
            return Node(f"{label} {value!r}")
        if callable(value):
            return Node(f"function {getattr(value, '__name__', label)}")
        if is_mutable(value):
            number, _ = self.numbers.setdefault(id(value), (len(self.numbers), value))
            label += f"#{number}"
            if number in self.described:
                return Node(label)
            self.described.add(number)
        return Node(label, tuple((name, self.node(part)) for name, part in self.parts(value)))

    def parts(self, value):
        if isinstance(value, BaseException):
            yield from indexed(value.args)
        elif isinstance(value, set | frozenset):
            yield from indexed(sorted(value, key=lambda item: Describer(self.module).node(item)))
        elif isinstance(value, list | tuple | deque):
            yield from indexed(value)
        elif isinstance(value, dict):
            yield from indexed(value.items())
        elif isinstance(value, np.ndarray):
            yield from {"dtype": str(value.dtype), "shape": value.shape}.items()
            yield from indexed(value.ravel().tolist())
        else:
            yield from vars(value).items() if hasattr(value, "__dict__") else [("repr", repr(value))]
        if isinstance(value, deque):
            yield "maxlen", value.maxlen
        if isinstance(value, defaultdict):
            yield "default_factory", value.default_factory


def indexed(values):
    return ((f"[{index}]", value) for index, value in enumerate(values))


def is_mutable(value):
    frozen = hasattr(value, "__dataclass_params__") and value.__dataclass_params__.frozen
    return not (frozen or isinstance(value, tuple | frozenset | BaseException))
