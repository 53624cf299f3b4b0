"""clew.fast against CPython and PyPy on everyday searches, and what it costs: python benchmarks/fast_speed.py [PAIRS]

Each timing is the CPU time of the whole call in a new process, so clew's includes loading its cached code.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time

from measure import PROGRAMS, machine

import clew

CHILD = """
import importlib, json, sys, time
folder, name, call, mode = sys.argv[1:]
sys.path.insert(0, folder)
fast = lambda function: function
if mode == "clew":
    import clew
    fast = clew.fast(compiled=True)
scope = dict(vars(importlib.import_module(name)), fast=fast)
began = time.process_time()
value = eval(call, scope)
print(json.dumps([time.process_time() - began, repr(value)]))
"""


def timed(python, name, call, cache=None):
    command = [python, "-c", CHILD, PROGRAMS, name, call, "clew" if cache else "plain"]
    variables = os.environ | {"CLEW_CACHE_DIR": cache or "", "PYTHONDONTWRITEBYTECODE": "1"}
    return json.loads(subprocess.check_output(command, env=variables))


def programs(pairs):
    print("| Program | CPython, s | PyPy | clew | Compiling, s |\n|---|---|---|---|---|")
    gains = []
    with tempfile.TemporaryDirectory() as cache:
        runtime = timed(sys.executable, "queens", "fast(lambda: 0)()", cache)[0]
        for name, call in (it.split("\t") for it in (PROGRAMS / "calls.tsv").read_text().splitlines()):
            first, answer = timed(sys.executable, name, call, cache)
            rounds = [
                (timed(sys.executable, name, call), timed(sys.executable, name, call, cache)) for _ in range(pairs)
            ]
            assert {it[1] for pair in rounds for it in pair} == {answer}
            gains.append(statistics.median(plain[0] / ours[0] for plain, ours in rounds))
            plain, ours = (statistics.median(it[0] for it in side) for side in zip(*rounds, strict=True))
            pypy = f"{plain / timed('pypy3', name, call)[0]:.1f}" if shutil.which("pypy3") else ""
            print(f"| `{name}` | {plain:.1f} | {pypy} | {gains[-1]:.1f} | {first - ours:.1f} |", flush=True)
    print(f"\nGeometric mean {statistics.geometric_mean(gains):.1f}. Compiling the runtime, once: {runtime:.1f} s.\n")


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def orders(items, path):
    if not items:
        yield path[:]
    for index, item in enumerate(items):
        path.append(item)
        yield from orders(items[:index] + items[index + 1 :], path)
        path.pop()


def all_orders(items):
    return list(orders(items, []))


def allocating(path, depth):
    return sum(allocating([*path[-3:], (depth, str(step))], depth - 1) for step in range(10)) if depth else 1


def microseconds(action, count):
    action()
    seconds = []
    for _ in range(5):
        began = time.process_time()
        action()
        seconds.append(time.process_time() - began)
    return statistics.median(seconds) / count * 1e6


def borders():
    print("| Work, µs each | CPython | clew |\n|---|---|---|")
    works = {
        "A call of `fibonacci(3)`": (fibonacci, lambda f: [f(3) for _ in range(5000)], 5000),
        "A permutation of 8, stepped from Python": (orders, lambda f: list(f(list(range(8)), [])), 40320),
        "The same, returned in one list": (all_orders, lambda f: f(list(range(8))), 40320),
    }
    for name, (function, work, count) in works.items():
        plain, ours = (
            microseconds(lambda f=f, work=work: work(f), count) for f in (function, clew.fast(function, compiled=True))
        )
        print(f"| {name} | {plain:.1f} | {ours:.1f} |")


def memory():
    import resource

    for nodes in (10**6, 10**9):
        result = clew.run(allocating, [], 12, nodes=nodes, compiled=True)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{result.nodes:,} nodes that each allocate: {result.seconds:.1f} s, peak memory {peak:.0f} MB")


if __name__ == "__main__":
    print(machine(), end="\n\n")
    programs(int(sys.argv[1]) if sys.argv[1:] else 5)
    memory()
    borders()
