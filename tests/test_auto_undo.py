"""undo="auto", interpreted."""

import copy
import gc
import linecache
import random
import sys
from array import array
from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace

import numpy as np
import pytest

import clew
from clew.core.undo import exposure, set_tables, trail
from clew.core.undo.journal import Journal

TALLY, LEVEL = [], 0


@dataclass
class Box:
    value: int = 0
    items: list = field(default_factory=list)

    def put(self, item):
        self.items.append(item)

    @property
    def double(self):
        return 2 * self.value

    @double.setter
    def double(self, number):
        self.value = number // 2

    @cached_property
    def first_seen(self):
        return self.value

    def __iadd__(self, number):
        self.value += number
        return self


class Slotted:
    __slots__ = ("left", "right")

    def __init__(self):
        self.left = 0


class Stack(list):
    def push(self, item):
        self.append(item)


def bump(row):
    row[0] += 1


def counter():
    total = 0

    def add(number):
        nonlocal total
        total += number
        return total

    return add


def picture(value):
    """All that can be seen of a value, with the order of its sets and dicts."""
    if isinstance(value, dict):
        return [(key, picture(item)) for key, item in value.items()]
    if isinstance(value, list | tuple | set | deque):
        return [type(value).__name__, *map(picture, value)]
    if isinstance(value, Slotted):
        return [getattr(value, name, "unset") for name in value.__slots__]
    if isinstance(value, random.Random | np.random.Generator):
        return copy.deepcopy(value).random()
    if callable(value):
        return [cell.cell_contents for cell in value.__closure__]
    return sorted(picture(vars(value))) if hasattr(value, "__dict__") else repr(value)


class Everything(clew.Problem, undo="auto"):
    def __init__(self):
        self.number, self.zero, self.spare = 2**70, 0.0, None
        self.row, self.grid, self.heap = [3, 1, 2], [[0] * 2 for _ in range(3)], [1, 5]
        self.pair, self.alias = ([], {}), self.grid[1]
        self.names, self.words = {"a": 1, "b": 2, "c": 3, "d": 4}, {"ant", "bee", "cow", 8, 16, 24, -1}
        self.groups, self.counts, self.recent = defaultdict(list), Counter("aab"), OrderedDict(a=1, b=2, c=3)
        self.queue, self.bytes, self.shorts = deque([1, 2], maxlen=3), bytearray(3), array("h", [1, 2, 3])
        self.table, self.objects = np.zeros((3, 3)), np.array([[], None, None], object)
        self.column = self.table[:, 1]
        self.box, self.boxes, self.slotted, self.space = Box(), [Box(), Box(), Box()], Slotted(), SimpleNamespace()
        self.stack, self.add = Stack(), counter()
        self.rng, self.generator = random.Random(1), np.random.default_rng(1)

    def options(self, depth):
        return range(3)

    def complete(self, depth):
        return depth == 2


CHANGES = [
    "self.number *= k + 2",
    "self.zero = -self.zero",
    "self.fresh = k",
    "if depth == 0: del self.spare",
    "setattr(self, f'made{k}', depth)",
    "self.row[k] += 1",
    "self.row += [k]",
    "self.row.append(k); self.row[-1] += 1; self.row.reverse(); self.row.pop()",
    "row = self.row; row *= 2; self.row = []; self.number += len(str(sorted(row, key=self.add)))",
    "self.row[0], self.row[k] = self.row[k], self.row[0]",
    "self.row.sort(reverse=k == 1)",
    "del self.row[:1]",
    "self.row = [*self.row]; self.row.pop()",
    "self.grid[k][0] += 1",
    "for row in self.grid: row.append(k)",
    "for place, row in enumerate(self.grid): row[1] += place",
    "[row.append(k) for row in self.grid[1:]]",
    "bump(max(self.grid))",
    "(self.alias if k else self.row)[0] += 1",
    "self.grid.append([k]); self.grid[-2].append(k)",
    "self.pair[0].append(k); self.pair[1][k] = depth",
    "import heapq; heapq.heappush(self.heap, k)",
    "self.names['abc'[k]] = self.names.pop('abc'[k])",
    "self.names.popitem()",
    "self.names.setdefault(k, []).append(depth)",
    "self.words.pop()",
    "self.words.add(self.words.pop())",
    "self.words |= set(range(20 * k))",
    "self.words.clear()",
    "self.groups[k].append(depth)",
    "len(self.groups[k])",
    "self.counts.update('abc'[k:])",
    "self.recent.move_to_end('abc'[k])",
    "self.queue.append(k); self.queue.rotate()",
    "self.bytes[k] += 1; self.shorts.append(k)",
    "self.table[k, depth] = np.nan",
    "self.table[k][depth] += 1",
    "self.column += k",
    "self.table[k] = 1; self.column[k] -= 1",
    "np.add(self.table, 1, out=self.table)",
    "self.objects[0].append(k); self.objects[1] = k",
    "self.box.put(k)",
    "self.box += k",
    "self.box.double = 2 * k + 2",
    "self.boxes[k].value += 1; self.boxes[k].first_seen",
    "self.box.items.append(Box()); self.box.items[0].value += 1",
    "self.slotted.left += 1; self.slotted.right = k",
    "self.space.last = k",
    "self.stack.push(k)",
    "self.add(k)",
    "self.rng.random(); self.generator.random()",
    "TALLY.append(k)",
    "global LEVEL; LEVEL += 1",
]


@pytest.fixture(params=["snapshots", "journal"])
def way(request, monkeypatch):
    monkeypatch.setattr(trail, "FIRST_SNAPSHOTS", 1 if request.param == "journal" else None)
    return request.param


@pytest.mark.parametrize("change", CHANGES)
def test_each_child_finds_the_state_as_its_parent_left_it(change, way, monkeypatch):
    before, seen = {}, []

    def state(problem):
        return picture(problem), list(TALLY), LEVEL

    def options(self, depth):
        before[depth] = state(self)
        return range(4)

    def allowed(self, depth, option):
        assert state(self) == before[depth]
        seen.append(before[depth])
        return option < 3

    hooks = {"options": options, "allowed": allowed}
    source = f"def choose(self, depth, k):\n    {change}\n"
    monkeypatch.setitem(linecache.cache, "<change>", (0, None, [source], "<change>"))
    if "first_seen" not in change:  # Box has special methods, which would keep the journal from all of these
        monkeypatch.setattr(exposure, "_is_called_unseen", lambda name, member: False)
    exec(compile(source, "<change>", "exec"), globals(), hooks)
    assert clew.count(type("Changing", (Everything,), hooks)(), compiled=False).solutions == 9
    assert change == "self.words.add(self.words.pop())" or any(state != seen[0] for state in seen)


@dataclass
class Chair:
    number: int
    guest: int | None = None


class Seating(clew.Problem, undo="auto"):
    """Each guest, whichever the set gives first, gets a chair that has room. The options are the chairs."""

    def __init__(self, guests=4):
        self.waiting = {8 * guest for guest in range(guests)}
        self.chairs = [Chair(number) for number in range(guests)]

    def options(self, depth):
        return [chair for chair in self.chairs if chair.guest is None]

    def choose(self, depth, chair):
        chair.guest = self.waiting.pop()

    def complete(self, depth):
        return not self.waiting

    def solution(self):
        return tuple(chair.guest for chair in self.chairs)


def test_siblings_pop_the_same_member_of_a_set(way):
    assert len(set(clew.solutions(Seating(5), compiled=False))) == 120


def test_a_set_that_is_put_back_holds_each_member_once():
    members = [object() for _ in range(20)]
    target, counts = set(members), None
    for _ in range(3):
        table = set_tables.table_of(target)
        target.difference_update(members[:15])
        set_tables.put_table(target, table)
        counts = counts or list(map(sys.getrefcount, members))
        assert list(map(sys.getrefcount, members)) == counts
    assert set_tables.IS_READABLE
    assert target == set(members)


@pytest.mark.parametrize(
    ("way", "compiled"), [("snapshots", False), ("journal", False), ("snapshots", True)], indirect=["way"]
)
def test_what_other_hooks_change_stays(way, compiled):
    class Watching(clew.Problem, undo="auto"):
        def __init__(self):
            self.row, self.names, self.marks, self.array, self.calls = [0, 0], {"depth": 0}, set(), np.zeros(2), 0

        def options(self, depth):
            return range(2)

        def choose(self, depth, option):
            self.row[0] += 1
            self.array[0] += 1
            self.names["depth"] += 1
            self.marks.add(depth)

        def complete(self, depth):
            self.calls += 1
            self.row[1] += 1
            self.array[1] += 1
            self.names[self.calls] = depth
            self.marks.add(-self.calls)
            return depth == 2

        def solution(self):
            return self.row, self.array.tolist(), self.names["depth"], len(self.names), sorted(self.marks)

    *_, last = clew.solutions(Watching(), compiled=compiled)
    assert last == ([2, 7], [2, 7], 2, 8, list(range(-7, 2)))


@pytest.mark.parametrize(
    "new", ["self.path[:]", "self.path.copy()", "list(self.path)", "[*self.path]", "self.path + []", "1 * self.path"]
)
def test_what_choose_has_made_is_left_as_it_is_for_a_hook_that_keeps_it(new, way, monkeypatch):
    class Keeping(Everything):
        path, kept = [], []

        def viable(self, depth):
            self.kept.append(self.path)
            return True

    source, space = f"def choose(self, depth, k):\n    self.path = {new}\n    self.path.append(k)\n", {}
    monkeypatch.setitem(linecache.cache, "<new>", (0, None, [source], "<new>"))
    exec(compile(source, "<new>", "exec"), globals(), space)
    Keeping.choose = space["choose"]
    clew.count(Keeping(), compiled=False)
    assert Keeping.kept[-4:] == [[2], [2, 0], [2, 1], [2, 2]]


def test_a_list_whose_length_choose_changes_is_restored_whole(way):
    class Sharing(Everything):
        def choose(self, depth, option):
            self.row.append(option)

        def viable(self, depth):
            self.row[0] += 1
            return True

        def solution(self):
            return self.row

    *_, last = clew.solutions(Sharing(), compiled=False)
    assert last == [6, 1, 2, 2, 2]


def test_what_options_hands_to_choose_is_restored(way):
    class Handing(clew.Problem, undo="auto"):
        def __init__(self):
            self.rows, self.at = [[] for _ in range(3)], [None] * 3

        def options(self, depth):
            self.at[depth] = self.rows[depth]
            return [[depth], [depth]]

        def choose(self, depth, option):
            self.at[depth].append(option.pop())

        def complete(self, depth):
            return depth == 3

        def solution(self):
            return self.rows

    assert list(clew.solutions(Handing(), compiled=False)) == [[[0], [1], [2]]] * 8


def test_a_table_that_choose_only_reads_is_not_saved_at_each_node():
    class Reading(Everything):
        def choose(self, depth, option):
            self.number += self.grid[option][0] + self.table[option, 0] + len(self.words)

    assert trail.Trail(Reading())._fixed.containers == []


def test_a_journal_saves_no_container_whole(monkeypatch):
    class Wide(clew.Problem, undo="auto"):
        def __init__(self):
            self.cells, self.path, self.seen, self.total = [0] * 1000, [], set(), 0

        def options(self, depth):
            return [cell for cell in range(6) if cell not in self.seen]

        def choose(self, depth, cell):
            self.mark(cell)
            self.path.append(cell)
            self.seen.add(cell)

        def mark(self, cell):
            self.cells[cell] += 1
            self.total += min(self.cells[cell], 2)

        def complete(self, depth):
            return self.total == 6

    begun, begin = [], trail.Trail.begin
    monkeypatch.setattr(trail.Trail, "begin", lambda *arguments: begun.append(begin(*arguments)))
    monkeypatch.setattr(Journal, "touch", None)
    assert clew.count(Wide(), compiled=False).solutions == 720
    assert len(begun) == trail.FIRST_SNAPSHOTS


def test_a_file_that_was_edited_since_it_was_loaded_is_not_believed(monkeypatch):
    lines = [line.replace("self.waiting.pop()", "max(self.waiting)") for line in linecache.getlines(__file__)]
    monkeypatch.setitem(linecache.cache, __file__, (0, None, lines, __file__))
    assert clew.count(Seating(5), compiled=False).solutions == 120


def test_an_iterator_gets_a_warning():
    class Drawing(Everything):
        def choose(self, depth, option):
            self.number = next(self.numbers)

    problem = Drawing()
    problem.numbers = iter(range(100))
    with pytest.warns(UserWarning, match=r"self\.numbers, an object of type range_iterator"):
        clew.count(problem, compiled=False)


def test_a_class_with_the_setting_must_not_define_undo():
    with pytest.raises(TypeError, match="must not define undo"):
        type("Both", (Seating,), {"undo": lambda self, depth, option: None})


def test_a_search_that_is_dropped_leaves_no_trail():
    next(iter(clew.solutions(Seating(), compiled=False)))
    gc.collect()
    assert not trail._trails


@pytest.mark.filterwarnings("ignore:a beam ranks nodes")
@pytest.mark.parametrize("method", ["discrepancy", "beam"])
def test_other_methods(method):
    assert clew.count(Seating(), compiled=False, method=method).solutions == 24


def test_workers():
    assert clew.count(Seating(6), compiled=False, workers=2).solutions == 720


def test_checkpoints(tmp_path):
    file = tmp_path / "seating.json"
    clew.count(Seating(), compiled=False, checkpoint=file, nodes=20)
    assert clew.count(Seating(), compiled=False, checkpoint=file).solutions == 24


def test_estimate():
    assert clew.estimate(Seating(), compiled=False, probes=5).solutions == 24


def test_trace():
    assert clew.trace(Seating(3)).result.solutions == 6


def test_check():
    assert clew.check(Seating(), compiled=False).ok
