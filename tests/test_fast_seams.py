"""Programs that meet the compiler's special cases. Each must give the same with the wrapper as without."""

import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
import sys
import threading
import warnings
from collections import OrderedDict, deque, namedtuple
from typing import NamedTuple

import numpy as np
import pytest
from fuzzing.judge import unoptimised

import clew

COMPILED, REFUSED = [], []
STEP = 1
Point = namedtuple("Point", "x y")


def compiles(program):
    COMPILED.append(program)


def falls_back(program):
    REFUSED.append(program)


@compiles
def exceptions_carry_values(fast):
    class Found(Exception):
        def __init__(self, path):
            self.path = path

    def one():
        yield 1
        return 7

    def catch():
        found, steps = [], one()
        for action in (lambda: next(steps), lambda: next(steps), lambda: next(steps), lambda: sys.exit(3)):
            try:
                raise Found([action()])
            except Found as error:
                found.append(error.path)
            except StopIteration as error:
                found.append(error.value)
            except SystemExit as error:
                found.append(error.code)
        return found

    return fast(catch)()


@compiles
def a_cache_depends_on_a_global(fast):
    @functools.cache
    def scaled(n):
        return n * STEP

    def reset(step):
        global STEP
        STEP = step
        scaled.cache_clear()

    global STEP
    ask, reset, clear, found = fast(lambda n: scaled(n)), fast(reset), scaled.cache_clear, []
    for action in (lambda: reset(2), lambda: reset(3), lambda: None, clear):
        action()
        found += [ask(5), ask(n=5), scaled(5), scaled(6), ask(6)]
        STEP += 10
    return found


@compiles
def a_cache_is_counted_once_under_two_names(fast):
    @clew.fast(compiled=fast is unoptimised)
    @functools.cache
    def fibonacci(n):
        return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)

    return fibonacci(9), fibonacci.cache_info()


@compiles
def keywords_are_in_the_keys_that_python_makes(fast):
    log = []

    @functools.lru_cache(None, typed=True)
    def note(x, y=0):
        log.append((x, y))

    def ask():
        note(1, y=2), note(1, y=2.0), note(x=1)

    fast(ask)()
    ask()
    return log


@compiles
def python_changes_what_a_generator_reads(fast):
    def keys(table, seen, best):
        del table["a"]
        for key in table:
            yield key, table[key], key in seen, best[0]

    table, seen, best, found = dict.fromkeys("abcde", 0), set(), [math.inf], []
    for item in fast(keys)(table, seen, best):
        table["e"], best[0] = table["e"] + 1, len(found)
        seen.add("d")
        found.append(item)
    return found


@compiles
def dicts_are_read_backwards_as_they_change(fast):
    def carry(table):
        del table[2]
        for key, value in reversed(table.items()):
            table[0] += key * value
        return list(reversed(table)), list(reversed(table.keys())), list(reversed(table.values()))

    return fast(carry)(dict.fromkeys(range(5), 1)), fast(carry)(OrderedDict.fromkeys(range(3), 1))


@compiles
def members_of_an_int_enum_have_attributes(fast):
    class Coin(enum.IntEnum):
        SMALL, LARGE = 1, 5

        def __init__(self, value):
            self.weight = value * 1.5

    return fast(lambda coins: [(coin.name, coin.weight) for coin in coins])(list(Coin))


@compiles
def library_stand_ins_act_as_the_originals(fast):
    class Pair(NamedTuple):
        x: int
        y: int

        def __mul__(self, times):
            return Pair(self.x * times, self.y * times)

    class Table:
        def keys(self):
            return ["ab"]

        def __getitem__(self, key):
            return 1

    def use(words):
        by_length = functools.cmp_to_key(lambda a, b: len(a) - len(b))
        ordered = sorted(words, key=lambda word: (by_length(word), word))
        bound = functools.partial(lambda a, b, c=0: a + b + c, 1)
        return ordered, bound(2, c=3), hasattr(5, "mro"), Pair(1, 2) * 2, 2 * Pair(1, 2), dict(Table())

    return fast(use)(["bb", "aa", "c"])


@compiles
def ascii_text_is_tested_and_recased(fast):
    def use(texts):
        tests = [(s.isdigit(), s.isalpha(), s.isalnum(), s.islower(), s.isupper()) for s in texts]
        return tests, [s.lower() + s.upper() for s in texts]

    letters = "09:/@AZ[`az{é²"
    return fast(use)(["", "A longer Text 1", *letters, *map("".join, itertools.product(letters, repeat=2))])


@compiles
def nans_and_tuples_keep_their_identity(fast):
    end = ("end", 0)

    def use(items):
        items.append(math.nan in items)
        return items.count(items[0]), len(set(items)), end

    items = [math.nan, math.nan, float("nan"), end]
    *counts, returned = fast(use)(items)
    return counts, items[-1], items[0] is math.nan, items[3] is end, returned is end


@compiles
def a_large_result_keeps_its_aliases(fast):
    def rows(n):
        made = [[str(i % 7), (i % 3, 1), i * 0.5] for i in range(n)]
        return made + made, {i: (i, "key", i) for i in range(n)}

    both, table = fast(rows)(300)
    return both, table, len(set(map(id, both)))


@compiles
def a_frozenset_hashes_members_that_are_up_to_date(fast):
    class Key:
        def __init__(self, value):
            self.value = value

        def __hash__(self):
            return self.value

        def __eq__(self, other):
            return self.value == other.value

    def freeze(out, keys):
        keys[0].value = 50
        out.append(frozenset(keys))

    fast(freeze)(out := [], [Key(1)])
    return Key(50) in out[0]


@compiles
def python_may_be_in_a_loop_over_a_deque(fast):
    def bump(items, index):
        items[index] += 1

    items = deque([1, 2, 3])
    for index, _ in enumerate(items):
        fast(bump)(items, index)
    return items


@compiles
def numpy_rounds_an_int_beside_a_float(fast):
    return fast(lambda array: array[0] in [2.0**53, None])(np.array([2**53 + 1]))


@compiles
def special_methods_must_return_the_right_type(fast):
    class Odd:
        def __len__(self):
            return -1

        def __bool__(self):
            return 1

    def use(item):
        messages = []
        for function in (len, bool):
            try:
                function(item)
            except (TypeError, ValueError) as error:
                messages.append(str(error))
        return messages

    return fast(use)(Odd())


@compiles
def keywords_may_have_any_name(fast):
    def use():
        @functools.cache
        def down(a, b):
            return a and b + down(a - 1, b=b)

        return down(3, b=2), dict(b=1, function=2), "{b}{template}".format(b=1, template=2), pow(3, 4, mod=5)  # noqa: C408, UP032

    return fast(use)()


@compiles
def exceptions_have_arguments_and_names(fast):
    def catch(table):
        found = []
        for key in (0, 1):
            try:
                raise ValueError(table[key], "late")
            except Exception as error:
                found.append((type(error).__name__, error.args))
        return found

    return fast(catch)({0: [5]})


@compiles
def dataclasses_are_replaced_and_taken_apart(fast):
    @dataclasses.dataclass(frozen=True)
    class Place:
        row: int
        b: int = 0

    @dataclasses.dataclass
    class State:
        places: list
        names: dict

    def use(state):
        moved = dataclasses.replace(state.places[0], b=7)
        blank = State.__new__(State)
        blank.places, blank.names = [moved], {}
        return moved, blank, dataclasses.astuple(state), dataclasses.asdict(state), Point._make([1, 2])

    return fast(use)(State([Place(1)], {"a": (Place(2), Point(3, 4))}))


@compiles
def methods_and_attributes_are_values(fast):
    class Job:
        def __init__(self, size):
            self.size, self.due = size, -size

        def twice(self):
            return 2 * self.size

    def use(sizes, names):
        jobs = [Job(size) for size in sizes]
        setattr(jobs[0], names[0], 9)
        by_due = [job.size for job in sorted(jobs, key=operator.attrgetter("due"))]
        values = [getattr(jobs[0], name) for name in names], list(map(operator.methodcaller("twice"), jobs))
        order = sorted(range(len(sizes)), key=sizes.__getitem__)
        return by_due, values, order, list(filter({2}.__contains__, sizes)), functools.reduce(int.__xor__, sizes)

    return fast(use)([2, 3, 1], ["size", "due"])


@compiles
def stop_iteration_from_a_callback_ends_an_iterator(fast):
    def first(items):
        return next(iter(items))

    def use(rows):
        steps = iter(rows)
        return (
            list(filter(first, rows)),
            list(itertools.takewhile(first, rows)),
            list(itertools.filterfalse(first, rows)),
            list(itertools.accumulate(rows, lambda total, row: total + [first(row)])),  # noqa: RUF005
            list(iter(lambda: next(steps), None)),
        )

    return fast(use)([[1], [2], [], [0]])


@compiles
def sorted_inputs_are_merged(fast):
    def use(runs):
        backward = heapq.merge(*[run[::-1] for run in runs], key=lambda word: word[0], reverse=True)
        return list(heapq.merge(*runs)), list(backward)

    return fast(use)([["a1", "c1", "c2"], [], ["a2", "b", "c0", "d"]])


@compiles
def decorators_keep_counts_on_functions(fast):
    def counted(function):
        @functools.wraps(function)
        def wrapper(n):
            wrapper.calls += 1
            return function(n)

        wrapper.calls = 0
        return wrapper

    def remembering(function):
        table = {}

        @functools.wraps(function)
        def wrapper(*args):
            return table[args] if args in table else table.setdefault(args, function(*args))

        return wrapper

    @counted
    def down(n):
        return n and down(n - 1)

    def use(n):
        @remembering
        def ways(n):
            return 1 if n < 2 else ways(n - 1) + ways(n - 2)

        def best(n):
            best.so_far = max(best.so_far, n % 7)
            return n and best(n - 1)

        best.so_far = 0
        return ways(n), best(n), best.so_far, down(n), down.__name__

    return fast(use)(30), fast(use)(4), down.calls


@compiles
def attributes_come_in_the_order_that_they_were_set(fast):
    class Box:
        def __init__(self, wide):
            if wide:
                self.z = self.a = self.b = self.c = self.d = self.e = self.f = self.g = self.h = self.i = self.j = 0

    def fill(given):
        first, second = Box(False), Box(True)
        first.x, first.y, first.x = 1, 2, 3
        second.y, second.x, given.y, given.a, given.z = 4, 5, 6, 7, 8
        return first, second, given, copy.copy(second)

    given = Box(False)
    given.z = 0
    return [vars(box) for box in fast(fill)(given)]


@compiles
def flags_are_no_plain_ints(fast):
    class Wall(enum.IntFlag):
        LEFT, RIGHT = 1, 2

    return fast(lambda: ~Wall.LEFT)()


@falls_back
def a_literal_is_complex(fast):
    return fast(lambda n: n in (0j, 5))(0)


@falls_back
def an_array_holds_letters(fast):
    return fast(lambda grid: grid[0, 0] == "a")(np.array([["a"]]))


@falls_back
def printing_to_an_object(fast):
    class Log:
        text = ""

        def write(self, text):
            self.text += text

    def speak(log):
        print("x", file=log)
        return log.text

    return fast(speak)(Log())


@falls_back
def an_exception_shows_an_object(fast):
    class Named:
        def __str__(self):
            return self.name

    def show(item):
        item.name = "new"
        return str(ValueError(item))

    return fast(show)(Named())


@falls_back
def an_enum_has_its_own_equality(fast):
    class Loose(enum.Enum):
        ONE = 1

        def __eq__(self, other):
            return other == 1

    return fast(lambda members: 1 in members)(list(Loose))


@falls_back
def hashing_has_effects(fast):
    class Counted:
        calls = 0

        def __hash__(self):
            Counted.calls += 1
            return 0

    fast(lambda: {Counted()})()
    return Counted.calls


@falls_back
def a_bounded_cache_holds_lists(fast):
    row = functools.lru_cache(8)(lambda n: [0] * n)
    fast(lambda: row(2).append(1))()
    return row(2)


@falls_back
def an_iterator_goes_on_after_an_exception(fast):
    def read(texts):
        numbers = itertools.chain(map(int, texts))
        try:
            return list(numbers)
        except ValueError:
            return list(numbers)

    return fast(read)(["x", "3"])


@falls_back
def an_object_comes_with_its_vars(fast):
    class Box:
        pass

    def change(box, names):
        names["x"] = 2
        return box.x

    box = Box()
    box.x = 1
    return fast(change)(box, vars(box))


@falls_back
def a_named_tuple_has_more_attributes(fast):
    point = type("Point", (namedtuple("Point", "x"),), {"__module__": __name__})(1)
    point.tag = "t"
    return fast(lambda point: getattr(point, "tag", None))(point)


@pytest.mark.parametrize("program", COMPILED, ids=lambda program: program.__name__)
def test_it_compiles_and_acts_as_python(program):
    assert repr(program(unoptimised)) == repr(program(lambda function: function))


@pytest.mark.parametrize("program", REFUSED, ids=lambda program: program.__name__)
def test_it_runs_in_python_with_a_warning(program):
    with pytest.warns(clew.InterpretedWarning) as told:
        assert program(clew.fast) == program(lambda function: function)
    assert "fault in clew" not in str(told[0].message)


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def test_threads_keep_each_others_changes():
    class Gate:
        """Holds each compiled call up until all have copied their data in."""

        def __getattr__(self, name):
            return lambda text: barrier.wait(20)

    def store(results, index, gate):
        print(end="", file=gate)
        results[index] = fibonacci(10 + index)

    barrier, results, fast = threading.Barrier(3), [0, 0, 0], clew.fast(store, compiled=True)
    threads = [threading.Thread(target=fast, args=(results, index, Gate())) for index in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [55, 89, 144]


def test_a_change_that_clashes_with_one_of_pythons_is_made_again_in_python():
    class Meddler:
        def __getattr__(self, name):
            raise AttributeError(name)

        def __repr__(self):
            found.append("theirs")
            return ""

    def add(found, meddler):
        found.append(len(repr(meddler)))

    found = ["first"]
    with pytest.warns(clew.InterpretedWarning, match="another thread"):
        clew.fast(add)(found, Meddler())
    assert found == ["first", "theirs", "theirs", 0]


def test_a_generator_of_cheap_items_is_left_to_python():
    def count(n):
        yield from range(n)

    with warnings.catch_warnings(action="error"):
        assert list(clew.fast(count)(5)) == list(range(5))
    with pytest.warns(clew.InterpretedWarning, match="handing over each item"):
        assert list(clew.fast(count)(10**5)) == list(range(10**5))


def test_the_trial_of_a_generator_leaves_no_trace():
    def powers(log, nodes, base):
        for exponent in (1, 0.5, 5000):
            log.append(exponent)
            yield len(nodes), base**exponent

    steps = clew.fast(powers)(log := [], (0,) * 10**6, 4.0)
    assert [next(steps), next(steps)] == [(10**6, 4.0), (10**6, 2.0)]
    with pytest.raises(OverflowError):
        next(steps)
    assert log == [1, 0.5, 5000]
    with pytest.warns(clew.InterpretedWarning, match="complex"):
        assert list(itertools.islice(clew.fast(powers)([], (), -1.0), 2)) == [(0, -1.0), (0, (-1.0) ** 0.5)]
