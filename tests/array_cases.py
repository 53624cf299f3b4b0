"""Runs one-line programs on arrays, compiled and in Python. Many share one compiled function, since compiling is slow.

A case is statements divided by `;`, of which the last is the result. It may use `x`, `y` and the names in `arrays`.
"""

import ast
import textwrap
import warnings

import numpy as np
from fuzzing.compare import loaded

import clew

NUMBERS = [(0, 0), (1, 2), (-1, 3), (3, -2), (2, 1), (9, -9), (-2, -1), (300, 1)]


def arrays(seed):
    random = np.random.default_rng(seed)
    return {
        "a": random.integers(-9, 10, 8),
        "p": random.permutation(8),
        "m": random.random(8) < 0.5,
        "u": random.integers(0, 256, 8).astype(np.uint8),
        "s": random.integers(-128, 128, 16).astype(np.int8)[::2],
        "z": random.integers(0, 2**64, 8, np.uint64),
        "f": random.normal(size=8) * 10.0 ** random.integers(-3, 4, 8),
        "h": random.normal(size=8).astype(np.float32),
        "w": random.choice([0.0, -0.0, 1.5, np.inf, -np.inf, np.nan, 1e308], 8),
        "long": random.normal(size=300),
        "g": random.integers(-9, 10, (4, 4)),
        "k": np.asfortranarray(random.integers(0, 4, (3, 4)).astype(np.int32)),
        "c": random.integers(0, 9, (2, 3, 4)).astype(np.int16),
        "fixed": np.broadcast_to(np.arange(4), 4),
    }


NAMES = [*arrays(0), "x", "y"]


def source_of(cases, head=""):
    lines = ["import copy, math", "import numpy as np", head]
    calls = []
    for number, case in enumerate(cases):
        *statements, result = case.split("; ")
        body = "\n".join([*statements, f"return {result}"])
        used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
        call = f"case_{number}({', '.join(name for name in NAMES if name in used)})"
        lines += f"def {call}:", textwrap.indent(body, "    ")
        calls.append(f"    if which == {number}: return {call}")
    return "\n".join([*lines, f"def main(which, {', '.join(NAMES)}):", *calls])


def described(value, given=()):
    """Floats are told apart to the last bit, and a view from a copy."""
    if isinstance(value, list | tuple):
        return type(value), [described(item, given) for item in value]
    if isinstance(value, np.ndarray):
        shared = [index for index, other in enumerate(given) if np.shares_memory(value, other)]
        layout = value.flags.writeable, value.flags.c_contiguous, value.flags.f_contiguous
        return value.dtype, value.shape, repr(value.tolist()), layout, shared
    return type(value), repr(value)


def outcome(function, which, seed):
    given = list(arrays(seed).values())
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = described(function(which, *given, *NUMBERS[seed]), given)
        except Exception as error:
            result = type(error), str(error)
    warned = [str(warning.message) for warning in caught if warning.category is RuntimeWarning]
    return result, warned, [array.tobytes() for array in given]


def differences(cases, head=""):
    """For each case that differs: its first such numbers, what Python did, and what compiled code did."""
    found = {}
    with loaded(source_of(cases, head)) as module:
        compiled = clew.fast(module.main, compiled=True)
        compiled(-1, *arrays(0).values(), 0, 0)
        for which, case in enumerate(cases):
            for seed, numbers in enumerate(NUMBERS):
                expected, got = outcome(module.main, which, seed), outcome(compiled, which, seed)
                if expected != got:
                    found.setdefault(case, (numbers, expected[:2], got[:2]))
    return found
