"""clew.fast keeps Python's meaning where random programs don't look: at the border with the interpreter."""

import copy
import functools
import gc
import inspect
import pickle
import random
import sys
import threading
import time
import traceback
import weakref
from collections import deque
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import NamedTuple

import numpy as np
import pytest
from plain_queens import count_queens

import clew
from clew.compiler import parts

fast = functools.partial(clew.fast, compiled=True)
LIMIT = 3
calls = 0


def test_aliases_and_cycles_survive():
    def change(a, b, holder):
        a.append(len(b))
        a.append(a)
        holder["new"] = fresh = [b]
        return fresh, fresh

    shared, holder = [1], {}
    first, second = fast(change)(shared, shared, holder)
    assert shared[:2] == [1, 1]
    assert shared[2] is shared
    assert first is second is holder["new"]
    assert first[0] is shared


def test_arguments_that_become_aliases_get_another_program():
    def store(a, b):
        a[0] = 0.5
        return b[0] + 1

    assert fast(store)([1], [1]) == 2
    both = [1]
    assert fast(store)(both, both) == 1.5


def test_globals_cells_and_self_are_written_back_even_after_an_exception(monkeypatch):
    monkeypatch.setitem(globals(), "calls", 0)
    seen = 0

    class Walker:
        made = 0

        @fast
        def walk(self, depth):
            global calls
            nonlocal seen
            calls, seen, self.depth = calls + 1, seen + 2, depth
            Walker.made += 3
            return self.walk(depth + 1) if depth < LIMIT else [][depth]

    walker = Walker()
    with pytest.raises(IndexError):
        walker.walk(0)
    assert calls == 4
    assert seen == 8
    assert Walker.made == 12
    assert vars(walker) == {"depth": 3}


def test_edits_between_calls_are_noticed():
    names = {}
    exec("class Box:\n  def get(self): return 1\ndef helper(): return 10\nSTEP = 100", names)
    exec("def total(box): return box.get() + helper() + STEP + (1000 if box else 0)", names)
    total, box = fast(names["total"]), names["Box"]()
    assert total(box) == 1111
    exec("def helper(): return 20\nSTEP = 200\nBox.get = lambda self: 2", names)
    assert total(box) == 1222
    names["Box"].__len__ = lambda self: 0
    assert total(box) == 222


def test_a_closure_comes_out_as_a_function():
    def make(start):
        def step(by=1):
            nonlocal start
            start += by
            return start

        step()
        return step

    step = fast(make)(5)
    assert [step(), step(10)] == [7, 17]


def test_ints_that_outgrow_a_word_do_nothing_twice():
    def grow(log, n):
        log.append(n)
        return 1 if n == 0 else n * grow(log, n - 1)

    for n in (5, 30, 5):
        ours, theirs = [], []
        assert fast(grow)(ours, n) == grow(theirs, n)
        assert ours == theirs


def test_big_ints_against_python():
    def all_of(a, b):
        return a + b, a - b, a * b, divmod(a, b or 1), a & b, a | b, a ^ b, a >> b % 300, a << b % 70, a < b, hash(a)

    rng, compiled = random.Random(1), fast(all_of)
    edges = [
        sign * (2**bits + it) for bits in (31, 32, 62, 63, 64, 96, 128, 256) for it in (-1, 0, 1) for sign in (1, -1)
    ]
    numbers = edges + [rng.getrandbits(rng.randrange(1, 700)) * rng.choice((1, -1)) for _ in range(60)]
    for a in numbers:
        for b in numbers:
            assert compiled(a, b) == all_of(a, b)


class Colour(Enum):
    RED = "r"
    BLUE = "b"


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Pair(NamedTuple):
    first: int
    second: int

    def __lt__(self, other):
        return self.second < other.second


@dataclass(frozen=True, order=True)
class Place:
    row: int
    col: int


def test_enums_named_tuples_and_dataclasses():
    def use(colour, places):
        others = [it.name for it in Colour if it is not colour]
        pairs = Pair(1, 5) < Pair(2, 0), Pair(1, 5) > Pair(2, 0), Pair(1, 2)._replace(first=7)
        return others, Colour("b"), Level(2) + 1, Level.LOW, pairs, sorted(places | {Place(0, 1)}), f"{max(places)}"

    arguments = Colour.RED, {Place(2, 1), Place(0, 1)}
    assert repr(fast(use)(*arguments)) == repr(use(*arguments))


def test_a_set_can_be_taken_apart_and_put_back_while_it_is_walked():
    def visit(items):
        order = []
        for item in items:
            items.remove(item)
            order.append(item)
            items.add(item)
        return order

    items = {1, 500, "a", "a long string", (1, 2)}
    assert sorted(map(str, fast(visit)(set(items)))) == sorted(map(str, items))


class Ranked:
    def __init__(self, rank, name, log):
        self.rank, self.name, self.log = rank, name, log

    def __lt__(self, other):
        self.log.append((self.name, other.name))
        return self.rank < other.rank if self.name % 5 else self.rank <= other.rank


@pytest.mark.parametrize("seed", range(4))
def test_a_sort_makes_the_comparisons_that_python_makes(seed):
    def sort(ranks):
        log = []
        items = [Ranked(rank, name, log) for name, rank in enumerate(ranks)]
        try:
            items.sort()
        except TypeError:
            log.append("failed")
        return [it.name for it in items], log

    rng = random.Random(seed)
    for _ in range(40):
        ranks = []
        for _ in range(rng.choice((0, 1, 2, 5, 20))):
            run = rng.choices(range(rng.choice((2, 30, 1000))), k=rng.choice((1, 3, 9, 40, 200)))
            ranks += rng.choice((run, sorted(run), sorted(run, reverse=True)))
        if ranks and rng.random() < 0.2:
            ranks[rng.randrange(len(ranks))] = rng.choice((None, float("nan")))
        assert fast(sort)(ranks) == sort(ranks)


def test_a_loop_over_a_dict_whose_keys_are_replaced_is_left_to_python():
    def rotate(table):
        seen = []
        try:
            for key in table:
                seen.append(key)
                table[key] = table.pop(key)
        except RuntimeError as error:
            seen.append(str(error))
        return seen

    for size in (1, 5):
        with pytest.warns(clew.InterpretedWarning, match="keys changed"):
            assert clew.fast(rotate)(dict.fromkeys(range(size))) == rotate(dict.fromkeys(range(size)))


def test_arrays_are_changed_in_place_and_wrap_as_numpy_does():
    def bump(grid):
        grid[0, 1] += grid[1][0]
        return grid[0, 1], grid[1]

    grid = np.array([[0, 100], [100, 0]], np.int8)
    with pytest.warns(RuntimeWarning, match="overflow"):
        element, row = fast(bump)(grid)
    assert repr(element) == repr(np.int8(-56))
    assert grid[0, 1] == -56
    assert np.shares_memory(row, grid)


def test_a_cache_lasts_between_calls_and_can_be_cleared():
    def make():
        @functools.cache
        def paths(a, b):
            return 1 if a == 0 or b == 0 else paths(a - 1, b) + paths(a, b - 1)

        return paths

    plain, ours = make(), fast(make())
    for function in (plain, ours):
        function(9, 9)
        function.cache_clear()
        function(40, 40)
    assert ours(41, 41) == plain(41, 41)
    assert ours.cache_info() == plain.cache_info()


def test_a_cache_with_effects_is_shared_with_python():
    log = []

    @functools.cache
    def down(n):
        log.append(n)
        return n and down(n - 1)

    down(2)
    fast(down)(4)
    down(5)
    assert log == [2, 1, 0, 4, 3, 5]


def paths(path, n):
    if len(path) == n:
        yield path
        return
    for step in range(LIMIT):
        path.append(step)
        yield from paths(path, n)
        path.pop()
    return "finished"


def test_a_generator_is_lazy_and_sees_what_python_changes(monkeypatch):
    path = []
    steps = fast(paths)(path, 2)
    assert inspect.isgenerator(steps)
    assert next(steps) is path
    assert path == [0, 0]
    path[0] = 7
    monkeypatch.setitem(globals(), "LIMIT", 1)
    assert [list(it) for it in steps] == [[7, 1], [7, 2], [1, 0], [2, 0]]
    steps = fast(paths)([], 1)
    next(steps)
    with pytest.raises(StopIteration, match="finished"):
        next(steps)


def test_a_generator_refuses_a_new_type_only_in_what_it_still_uses():
    def copies(path):
        for step in range(300):
            path.append(step)
            yield path[:]

    path = [0]
    steps = fast(copies)(path)
    for _ in range(200):
        next(steps).append("mine")
    path.append("theirs")
    with pytest.raises(clew.CompileError, match="new type"):
        next(steps)


def test_an_exception_has_the_users_lines_and_attributes():
    class Found(Exception):
        def __init__(self, path):
            super().__init__("found")
            self.path = path

    def dive(path):
        if len(path) == 2:
            raise Found(path)
        return [dive(path) for _ in [path.append(0)]]

    def lines(function):
        path = []
        with pytest.raises(Found, match="found") as raised:
            function(path)
        assert raised.value.path is path
        return [(it.name, it.lineno) for it in traceback.extract_tb(raised.tb) if it.filename == __file__][1:]

    assert lines(fast(dive)) == lines(dive)


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


def test_recursion_obeys_the_limit_and_never_overflows_the_stack():
    with pytest.raises(RecursionError):
        fast(depth)(10**5)
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(2**30)
    try:
        assert fast(depth)(10**6) == 10**6
        with pytest.raises(RecursionError) as raised:
            fast(lambda: sys.setrecursionlimit(10**5) or depth(-1))()
        assert len(raised.traceback) < 10**4
    finally:
        sys.setrecursionlimit(before)


def churn(n, keep):
    """Makes garbage of every size, among live data that must come through unharmed."""
    live, queue = {}, deque(maxlen=50)
    for i in range(n):
        live[i % keep] = (str(i) * (i % 40), [i] * (i % 700), {i, i + 1000, (i, "x" * 9)}, 3**40 * i, i * 1e-30)
        queue.append(lambda i=i: i)
    return copy.deepcopy(live), [it() for it in queue]


def test_garbage_is_collected_in_each_thread():
    expected, found = churn(20_000, 97), []
    threads = [threading.Thread(target=lambda: found.append(fast(churn)(20_000, 97))) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == [expected] * 3


def test_no_reference_to_an_argument_is_kept():
    class Node:
        pass

    def link(node):
        node.others = [node, {node: (node,)}]

    compiled = fast(link)
    for _ in range(2):
        node = Node()
        compiled(node)
        reference = weakref.ref(node)
        del node
        gc.collect()
        assert reference() is None


def test_python_may_call_in_again_while_it_prints():
    class Echo:
        def __getattr__(self, name):
            return lambda text: heard.append(fast(depth)(len(text)))

    def speak(file):
        kept = [[it] for it in range(3)]
        print("four", file=file, end="")
        return kept

    heard = []
    assert fast(speak)(Echo()) == [[0], [1], [2]]
    assert heard[0] == 4


def awkward(n, log):
    log.append(n)
    began = time.time()
    with open(__file__):
        pick = random.random()
    return awkward(n - 1, log) if n else began and pick < 2


def test_one_warning_lists_every_obstacle_and_python_runs_once():
    function, log = clew.fast(awkward), []
    with pytest.warns(clew.InterpretedWarning) as told:
        assert [function(2, log), function(0, log)] == [True, True]
    assert log == [2, 1, 0, 0]
    assert len(told) == 1
    message, first = str(told[0].message), awkward.__code__.co_firstlineno
    for offset, word in ((2, "time.time"), (3, "with"), (3, "open"), (4, "random")):
        assert any(f"line {first + offset}: " in it and word in it for it in message.splitlines())
    with pytest.raises(clew.CompileError, match=r"time\.time"):
        fast(awkward)(2, log)
    assert len(log) == 4


def test_the_fallback_recurses_without_the_wrapper():
    @clew.fast
    def frames(n):
        return frames(n - 1) if n else len(inspect.stack(0))

    with pytest.warns(clew.InterpretedWarning):
        assert frames(10) - frames(0) == 10
    assert hasattr(frames, "__wrapped__")


def test_a_complex_result_falls_back_unless_something_was_printed(capsys):
    def root(x, log, loud):
        log.append(x)
        if loud:
            print(x)
        return x**0.5

    log = []
    with pytest.warns(clew.InterpretedWarning, match="complex"):
        assert clew.fast(root)(-4, log, False) == (-4) ** 0.5
    assert log == [-4]
    with pytest.raises(clew.CompileError, match="complex"):
        clew.fast(root)(-4, log, True)
    assert capsys.readouterr().out == "-4\n"


@clew.fast
def documented(a, /, b=2, *rest, c=3):
    """Some words."""
    return a, b, rest, c


def test_it_still_looks_like_the_function():
    assert documented.__doc__ == "Some words."
    assert str(inspect.signature(documented)) == "(a, /, b=2, *rest, c=3)"
    assert pickle.loads(pickle.dumps(documented)) is documented
    assert documented(1, c=4) == (1, 2, (), 4)
    with pytest.raises(TypeError, match="missing 1 required positional argument: 'a'"):
        documented()
    with pytest.raises(clew.InputError, match="written in Python"):
        clew.fast(len)


def test_run_counts_nodes_and_stops(compiled):
    result = clew.run(count_queens, 8, compiled=compiled)
    assert isinstance(result, clew.Result)
    assert (result.value, result.status, result.nodes, result.max_depth) == (92, "exhausted", 2057, 8)
    assert result.compiled == compiled
    cut = clew.run(count_queens, 30, nodes=500, compiled=compiled)
    assert (cut.value, cut.status, cut.nodes) == (None, "node_limit", 500)
    reports = []
    assert clew.run(count_queens, 30, time=0.25, progress=reports.append, compiled=compiled).status == "time_limit"
    assert {it.status for it in reports} == {"running"}


def test_run_stops_a_loop_that_swallows_exceptions():
    def stubborn(n):
        while True:
            try:
                while n:
                    n += 1
            except BaseException:
                n = 1

    assert clew.run(stubborn, 1, time=0.02, compiled=True).status == "time_limit"


def test_a_swallowed_stop_is_still_reported(compiled):
    def careless(n):
        try:
            return n and careless(n - 1) + careless(n - 1)
        except BaseException:
            return 0

    assert clew.run(careless, 8, nodes=20, compiled=compiled).status == "node_limit"


def test_a_deadline_does_not_cut_short_the_writing_back():
    def grow(n, found):
        found.append([n, len(found)])
        return n and grow(n - 1, found) + grow(n - 1, found)

    result = clew.run(grow, 60, found := [], time=0.03, compiled=True)
    assert result.status == "time_limit"
    assert result.nodes - 1 <= len(found) <= result.nodes
    assert found[-1][1] == len(found) - 1


def test_run_refuses_a_keyword_that_the_function_has_too():
    def valves(place, time=30):
        return time - place

    with pytest.raises(clew.InputError, match="by position"):
        clew.run(valves, 3, time=26)
    assert clew.run(valves, 3, 26, time=5, compiled=False).value == 23


def test_run_lists_what_a_generator_yields(compiled):
    result = clew.run(paths, [], 2, compiled=compiled)
    assert (len(result.value), result.nodes) == (9, 13)
    assert len(clew.run(paths, [], 2, nodes=6, compiled=compiled).value) == 3


SCRIPT = """
import os, signal, sys, threading
def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def noisy(n): return n and id(n) and noisy(n - 1)
print(fib(20), noisy(2), sys.argv[1:], __name__, "numba" in sys.modules)
threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    fib(90)
except KeyboardInterrupt:
    print("stopped")
fib(None)
"""


def test_a_script_runs_unedited(python, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = python("-m", "clew", "fast", "script.py", "--help", "-1", status=1)
    assert done.stdout == "6765 0 ['--help', '-1'] __main__ False\nstopped\n"
    assert "compiled fib, at line 3" in done.stderr
    assert "noisy runs in Python" in done.stderr
    assert 'script.py", line 3, in fib' in done.stderr
    assert "functions/fast.py" not in done.stderr


def test_a_function_typed_at_the_prompt_comes_from_the_cache_next_time(python):
    typed = "import clew, sys\nf = clew.fast(lambda xs: sum(xs) * 3.5, compiled=True)\n"
    typed += "print(f([1, 2]), 'clew.compiler.pipeline' in sys.modules)\n"
    assert python("-i", stdin=typed).stdout == "10.5 True\n"
    assert python("-i", stdin=typed).stdout == "10.5 False\n"
    assert python("-i", stdin=typed.replace("3.5", "4.5")).stdout == "13.5 True\n"


@pytest.mark.parametrize("has_effects", [False, True])
def test_a_cache_is_shared_with_python_but_not_copied_for_each_call(has_effects, monkeypatch):
    reads, read = [], parts._read_dict
    monkeypatch.setattr(parts, "_read_dict", lambda table: reads.append(len(table)) or read(table))

    def make():
        log = []
        quiet = functools.cache(lambda n, word: n and quiet(n - 1, word) + LIMIT)
        loud = functools.cache(lambda n, word: log.append(n) or (n and loud(n - 1, word) + LIMIT))
        return loud if has_effects else quiet

    theirs, ours = make(), make()
    compiled = fast(ours)
    for n in range(0, 12_000, 100):
        assert compiled(n, "word") == theirs(n, "word")
    assert sum(reads) < 200
    assert ours.cache_info() == theirs.cache_info()
    monkeypatch.setitem(globals(), "LIMIT", 100)
    last = 11_900 if has_effects else 9_000
    assert compiled(12_000, "word") == theirs(12_000, "word")
    assert ours(last, "word") == theirs(last, "word")
    type(ours).cache_clear(ours)
    assert compiled(5, "word") == 500
