"""Modules that put one container through random sequences of operations.

Each has a `main` that depends only on the container, and so one compilation serves all of a module's sequences.
"""

import ast
import re
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from fuzzing import operations as table
from fuzzing import values


def number(random):
    whole = random.randint(-2, 30)
    return random.choice((whole, float(whole), whole % 2 == 0, values.any_float(random), values.any_int(random)))


def pair(random):
    return random.randint(-2, 9), random.choice((random.randint(0, 9), values.any_int(random)))


def mixed(random):
    nested = (number(random), values.any_str(random))[: random.randint(0, 2)]
    return random.choice((number(random), number(random), values.any_str(random), pair(random), nested, None))


# The kinds of value that a container holds. A compiler may store each in a way of its own.
KINDS = {
    "small": lambda random: random.randint(0, random.choice((7, 63, 300))),
    "ints": values.any_int,
    "wide": partial(values.any_int, wide=0.7),
    "floats": partial(values.any_float, nan=True),
    "numbers": number,
    "strs": values.any_str,
    "pairs": pair,
    "mixed": mixed,
}
KEYS = ("small", "ints", "numbers", "strs", "pairs", "mixed")
ORDERED = KEYS[:-1]


@dataclass(frozen=True)
class Container:
    start: str  # makes `c` from the list `xs`
    operations: str
    kinds: tuple = KEYS
    copy: str = "c.copy()"
    trim: str = "pass"  # keeps in check the operations that double the size


CUT, CUT_IN_PLACE = "c = c[:150]", "del c[150:]"
CONTAINERS = {
    "int": Container("xs[0]", table.INT, ("small", "ints", "wide"), "c"),
    "float": Container("xs[0]", table.FLOAT, ("floats",), "c"),
    "str": Container("xs[0]", table.STR, ("strs",), "c", CUT),
    "tuple": Container("tuple(xs)", table.SEQUENCE + table.SLICES + table.TUPLE, copy="c", trim=CUT),
    "list": Container("list(xs)", table.SEQUENCE + table.SLICES + table.LIST, trim=CUT_IN_PLACE),
    "set": Container("set(xs)", table.ANY_SET + table.SET),
    "frozenset": Container("frozenset(xs)", table.ANY_SET + table.FROZENSET, copy="c"),
    "dict": Container("dict.fromkeys(xs, 1)", table.MAPPING + table.DICT),
    "range": Container("range(len(xs))", table.RANGE, ("small", "ints"), "c"),
    "deque": Container("deque(xs)", table.SEQUENCE + table.DEQUE, trim="while len(c) > 150: c.pop()"),
    "defaultdict": Container("defaultdict(int, dict.fromkeys(xs, 1))", table.MAPPING + table.DICT),
    "Counter": Container("Counter(xs)", table.MAPPING + table.COUNTER),
    "heapq": Container("sorted(xs)", table.HEAP, ORDERED, trim=CUT_IN_PLACE),
    "bisect": Container("sorted(xs)", table.SORTED, ORDERED, trim=CUT_IN_PLACE),
}
CASES = [(name, kind) for name, container in CONTAINERS.items() for kind in container.kinds]
ERRORS = ("IndexError", "KeyError", "ValueError", "ZeroDivisionError", "OverflowError", "TypeError", "StopIteration")

DRIVER = """\
import bisect, heapq, math
from collections import Counter, defaultdict, deque

def main(xs, steps):
    c = {container.start}
    log, states = [], []
    for op, i, j, x, y, xs in steps:
        try:
{branches}
{handlers}
        {container.trim}
        states.append({container.copy})
    return list(zip(log, states))
"""


@dataclass(frozen=True)
class Operation:
    text: str
    mark: str


@cache
def operations(name, kind):
    """Return the operations of a driver. A step's first item is an index into them."""
    found = []
    for line in filter(None, map(str.strip, CONTAINERS[name].operations.splitlines())):
        mark, texts = re.fullmatch(r"(?:(grow|shrink|order): )?(.*)", line).groups("")
        # Which pair of values a sort fails on is an accident of its algorithm.
        if mark != "order" or kind != "mixed":
            found += [Operation(variant, mark) for text in texts.split(" ; ") for variant in variants(text)]
    return found


def variants(text):
    match = re.search(r"\{\{([^{}]+)\}\}", text)
    return [text.replace(match[0], word) for word in match[1].split()] if match else [text]


def driver(name, kind):
    """Return the source of `main(xs, steps)`, which returns ((operation, result), container) for each step."""
    branches = []
    for op, operation in enumerate(operations(name, kind)):
        # Not `elif`: so long a chain of them is too deep a tree for code that recurses on syntax.
        if isinstance(ast.parse(operation.text).body[0], ast.Expr):
            action = f"log.append((op, {operation.text}))"
        else:
            action = f"{operation.text}; log.append((op, (x, y, xs)))"
        branches.append(f"            if op == {op}: {action}")
    handlers = [f'        except {error} as error: log.append((op, "{error}: " + str(error)))' for error in ERRORS]
    return DRIVER.format(container=CONTAINERS[name], branches="\n".join(branches), handlers="\n".join(handlers))


def sequence(name, kind, random, length):
    """Return arguments for a driver. Spells of growing and of shrinking take turns, to make tables resize."""
    choices = operations(name, kind)
    # Values come from a pool, so that look-ups often succeed.
    pool = [KINDS[kind](random) for _ in range(random.choice((4, 20, 100, 400)))]
    steps, spell = [], random.choice((length // 6, length // 2)) + 1
    for step in range(length):
        mark = ("grow", "shrink")[step // spell % 2]
        marked = [op for op, operation in enumerate(choices) if operation.mark == mark]
        op = random.choice(marked if marked and random.random() < 0.5 else range(len(choices)))
        i, j = (random.randint(-reach, 2 * reach) for reach in random.choices((1, 3, 8, 40), k=2))
        steps.append((op, i, j, *random.choices(pool, k=2), random.choices(pool, k=random.choice((0, 1, 2, 3, 5, 25)))))
    return random.choices(pool, k=random.randint(1, 5)), steps


def program(name, kind, seed, sequences=5, length=200):
    """Return a module for `compare.difference`: the driver, and `arguments` that gives it random sequences."""
    random = Random(f"{name} {kind} {seed}")
    calls = [sequence(name, kind, random, length) for _ in range(sequences)]
    return f"{driver(name, kind)}\ndef arguments():\n    return {values.spell(calls)}\n"
