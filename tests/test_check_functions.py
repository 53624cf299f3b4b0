"""clew.check on plain recursive functions."""

import asyncio
import heapq
import importlib.util
import json
import random
import re
import sys
from functools import partial
from pathlib import Path
from types import ModuleType

import plain_searches
import pytest
from conftest import ROOT
from faults import functions as faults
from fuzzing import judge, programs
from fuzzing.compare import difference
from plain_queens import count_queens

import clew

FAULTS = ROOT / "examples" / "faults" / "functions.py"
LINES = Path(plain_searches.__file__).read_text().split("\n")

check = partial(clew.check, compiled=False)


def typed_in(source, monkeypatch):
    """With no file to read it from."""
    module = ModuleType("typed_in")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(source, vars(module))
    return module


def source_of(finding):
    return [FAULTS.read_text().split("\n")[line - 1].strip() for line in finding.lines]


def test_subsets_with_no_undo():
    finding = check(faults.subsets, [1, 2, 3])["undo"]
    assert finding.verdict == "fault"
    assert finding.attributes == ("chosen",)
    assert source_of(finding) == ["chosen.append(items[i])", "found.append(chosen[:])"]
    assert finding.path == ("extend(start=0)", "extend(start=1)", "extend(start=2)")
    assert "extend(start=2) returns None and leaves an extra item, 3, in chosen." in finding.message


def test_permutations_that_never_free_an_item():
    finding = check(faults.permutations, "abc")["undo"]
    assert finding.attributes == ("used",)
    assert source_of(finding) == ["used[i] = True", "if not used[i]:"]
    assert "leaves used[2] as True; it was False." in finding.message


@pytest.mark.parametrize("n", [4, 5, 8])
def test_queens_that_free_only_the_column(n):
    finding = check(faults.queens, n)["undo"]
    assert set(finding.attributes) == {"rising", "falling"}
    assert "rising.add(row + col)" in finding.message
    assert "if col not in columns and" in finding.message


@pytest.mark.parametrize("name", plain_searches.CASES)
def test_a_correct_search_passes(name):
    report = check(getattr(plain_searches, name), *plain_searches.CASES[name])
    assert report.status == "passed", report


@pytest.mark.parametrize("line", [number for number, line in enumerate(LINES) if line.endswith("  # undo")])
def test_every_missing_undo_is_found(line, monkeypatch):
    module = typed_in("\n".join([*LINES[:line], re.sub(r"\S.*", "pass", LINES[line]), *LINES[line + 1 :]]), monkeypatch)
    functions = {name: getattr(module, name) for name in module.CASES if hasattr(getattr(module, name), "__code__")}
    name = next(name for name, it in functions.items() if any((at or 0) > line for _, _, at in it.__code__.co_lines()))
    assert check(functions[name], *module.CASES[name])["undo"].verdict == "fault"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("queens_in_globals", "TRIES (a counter)"),
        ("distinct_results", "found (a list of results)"),
        ("knapsack", "best (a best so far)"),
        ("table_of_bests", "cheapest (a best so far)"),
        ("memo_that_adds_up", "memo (a memo table)"),
        ("lazy_table", "is_palindrome (of no effect on this case)"),
    ],
)
def test_what_is_excused_is_named(name, kind):
    assert kind in check(getattr(plain_searches, name), *plain_searches.CASES[name])["undo"].message


SMALL_CASES = {
    "queens": "count, 6",
    "board": "Solver().solve, [list('0' * 9)] + [[str((r * 3 + r // 3 + c) % 9 + 1) if (r + c) % 3 else '0' "
    "for c in range(9)] for r in range(1, 9)]",
    "wide": "walks, 60, 1 << 60, 4",
    "connect4": "negamax, [[1, -1, 1], [-1, 1, 1], [1, -1, -1], [-1, 1], [-1]], 1, -1, 1",
    "fifteen": "ida, [1, 5, 2, 3, 9, 0, 6, 7, 4, 8, 10, 11, 12, 13, 14, 15]",
    "jobshop": "makespan, shop(3, 3, 1)",
    "killer": "solve, LAYOUT, SUMS",
    "maze": "longest, *junctions(3, 3)",
    "money": "solve, ['A', 'A'], 'BC'",
    "nonogram": "solve, *puzzle(5, 1)",
    "roster": "count, staff(), 1",
    "springs": "ways, '???.###????.###', (1, 1, 3, 1, 1, 3)",
}


@pytest.mark.parametrize("name", SMALL_CASES)
def test_everyday_programs_have_no_fault(name, monkeypatch):
    path = ROOT / "benchmarks" / "programs" / f"{name}.py"
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location(f"program_{name}", path))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    module.__spec__.loader.exec_module(module)
    function, *args = eval(f"({SMALL_CASES[name]})", vars(module))
    report = check(function, *args, nodes=400)
    assert report.ok, report
    assert report.result.nodes > 1


def test_a_mark_that_is_meant_to_stay_can_be_declared():
    rows = ["..", ".."]
    assert check(faults.region, rows, 0, 0)["undo"].attributes == ("seen",)
    assert check(faults.region, rows, 0, 0, keeps="seen").status == "passed"


def test_declaring_one_mark_hides_no_other():
    assert check(faults.queens, 5, keeps=["rising"])["undo"].attributes == ("falling",)


def test_a_declaration_that_names_nothing_is_pointed_out():
    with pytest.warns(UserWarning, match="keeps has no effect on 'sen'"):
        assert not check(faults.region, ["..", ".."], 0, 0, keeps="sen")


def test_a_mark_may_be_declared_by_any_of_its_names():
    class Cell:
        is_wet = False

    def flood(cells, at):
        if not cells[at].is_wet:
            cells[at].is_wet = True
            flood(cells, (at + 1) % 3)
            flood(cells, (at - 1) % 3)

    assert not check(flood, [Cell(), Cell(), Cell()], 1)
    for name in ("is_wet", "cells", "cell.is_wet"):
        assert check(flood, [Cell(), Cell(), Cell()], 1, keeps=name)


def test_a_success_that_is_thrown_away():
    finding = check(faults.can_pay, 4, [3, 2])["success"]
    assert finding.verdict == "fault"
    assert source_of(finding) == ["can_pay(amount - coin, coins)"]


def test_a_success_that_is_overwritten():
    def can_pay(amount, coins):
        found = amount == 0
        for coin in coins:
            if coin <= amount:
                found = can_pay(amount - coin, coins)
        return found

    assert check(can_pay, 4, [2, 3])["success"].verdict == "fault"


def test_a_solution_that_is_undone_since_its_success_was_ignored():
    def fill(cells):
        if 0 not in cells:
            return True
        at = cells.index(0)
        for digit in (1, 2):
            cells[at] = digit
            fill(cells)
            cells[at] = 0
        return None

    def solved(cells):
        fill(cells)
        return cells

    assert check(solved, [0, 0])["success"].verdict == "fault"


def test_an_ignored_result_is_no_fault_if_the_solution_is_recorded():
    def words(prefix, found):
        if len(prefix) == 2:
            found.append(prefix)
            return True
        for letter in "ab":
            words(prefix + letter, found)
        return None

    assert check(words, "", [])["success"].verdict == "inconclusive"


def test_a_generator_that_is_never_run():
    def words(prefix):
        if len(prefix) == 2:
            yield prefix
            return
        for letter in "ab":
            words(prefix + letter)

    assert "yield from" in check(words, "")["success"].message


PAIRS = """
def pairs(rows):
    found, best = [], None
    def go(path):
        nonlocal best
        if len(path) == 2:
            {0}
        more = []
        for item in "ab" * (len(path) < 2):
            path.append(item)
            rows[0][len(path) - 1] = item
            more += go(path)
            rows[0][len(path) - 1] = "."
            {1}
        return more
    return list(go([])), found, best
"""


@pytest.mark.parametrize(
    ("saving", "name"),
    [
        ("found.append(path)", "path"),
        ("found.append({'path': path})", "path"),
        ("found.append(rows[:])", "rows[0]"),
        ("best = path", "path"),
        ("return [path]", "path"),
    ],
)
def test_a_solution_that_is_kept_with_no_copy(saving, name, monkeypatch):
    finding = check(typed_in(PAIRS.format(saving, "path.pop()"), monkeypatch).pairs, [[".", "."]])["results"]
    assert finding.verdict == "fault"
    assert finding.attributes == (name,)
    assert finding.lines == (7,)


def test_a_solution_that_is_yielded_with_no_copy():
    def pairs(path):
        if len(path) == 2:
            yield path
        for item in "ab" * (len(path) < 2):
            path.append(item)
            yield from pairs(path)
            path.pop()

    assert "['a', 'a'] is yielded, and ends as []" in check(pairs, [])["results"].message


@pytest.mark.parametrize(
    ("undo", "verdict"), [("path.pop()", "passed"), ("path.pop(0)", "fault"), ("path.remove(item)", "fault")]
)
def test_an_undo_that_takes_the_wrong_item(undo, verdict, monkeypatch):
    source = PAIRS.format("found.append(path[:])", undo).replace("2", "3").replace("len(path) - 1", "0")
    module = typed_in(source, monkeypatch)
    assert check(module.pairs, [[".", "."]])["undo"].verdict == verdict


def test_an_undo_that_puts_back_the_wrong_value():
    def words(left):
        total = 0
        for letter in left:
            if left[letter]:
                left[letter] -= 1
                total += 1 + words(left)
                left[letter] = 1
        return total

    assert check(words, {"a": 1, "b": 1}).status == "passed"
    assert check(words, {"a": 2, "b": 1}).status == "fault"


def test_the_call_that_began_a_leak_is_blamed():
    def brackets(opened, closed, text):
        if closed == 2:
            print("".join(text))
        if opened < 2:
            text.append("(")
            brackets(opened + 1, closed, text)
            text.pop()
        if closed < opened:
            text.append(")")
            brackets(opened, closed + 1, text)

    message = check(brackets, 0, 0, [])["undo"].message
    assert 'text.append(")")' in message
    assert 'text.append("(")' not in message


def test_a_leak_after_a_success_is_pointed_out_if_the_search_goes_on():
    def orders(used):
        found = len(used) == 3
        for item in range(3):
            if item not in used:
                used.add(item)
                found = orders(used) or found
        return found

    finding = check(orders, set())["undo"]
    assert finding.verdict == "inconclusive"
    assert "The search goes on after that success." in finding.message


def test_a_count_that_is_overwritten():
    def ways(n):
        total = int(n == 0)
        for step in range(1, min(n, 2) + 1):
            total = ways(n - step)
        return total

    assert "overwrites that" in check(ways, 4)["success"].message


def test_every_run_gets_the_whole_of_an_iterator():
    assert check(lambda text: plain_searches.lazy_table("".join(text)), iter("abaab")).status == "passed"


def test_no_method_of_the_users_is_called_to_watch_it():
    class Bag:
        looks = 0

        def __len__(self):
            Bag.looks += 1
            return 0

        __iter__ = __contains__ = __len__

    def go(k, bags):
        sys.stdout.buffer.write(b"bytes")
        bags.append(Bag())
        return go(k - 1, bags) if k else Bag.looks

    assert check(go, 3, []).result.value == 0


def test_a_generator_that_is_left_halfway_cannot_spoil_the_state():
    def walk(k, used):
        used[k] += 1
        try:
            yield from walk(k + 1, used) if k < 2 else [True]
        finally:
            used[k] -= 1

    def first(used, kept):
        kept.append(walk(0, used))
        return next(kept[0])

    used = [0, 0, 0]
    check(first, used, [])
    assert used == [0, 0, 0]


@pytest.mark.parametrize(("code", "verdict"), [(0, "passed"), ("bad input", "fault")])
def test_an_exit_ends_the_search(code, verdict):
    def go(k):
        return go(k - 1) if k else sys.exit(code)

    assert check(go, 2)["undo"].verdict == verdict


def test_a_coroutine_is_an_obstacle_and_no_crash():
    def depth(n):
        async def go(k):
            return k and await go(k - 1) + 1

        return asyncio.run(go(n))

    assert clew.check(depth, 2)["compiling"].verdict == "skipped"


def test_a_result_in_place_of_the_function():
    with pytest.raises(TypeError, match=r"or a function and then its arguments, as in clew\.check"):
        clew.check(count_queens(4))


def test_dead_ends_that_are_left_in_the_answer_are_pointed_out():
    def route(graph, at, path):
        path.append(at)
        return at == "end" or any(route(graph, to, path) for to in graph[at])

    finding = check(route, {"start": ["wall", "end"], "wall": []}, "start", [])["undo"]
    assert finding.verdict == "inconclusive"
    assert "leaves an extra item, 'wall', in path" in finding.message


def test_a_budget_is_no_fault_but_a_forgotten_depth_is():
    def strings(most):
        steps = 0

        def go(depth):
            nonlocal steps
            steps += 1
            return 1 if depth == 4 or steps > most else go(depth + 1) + go(depth + 1)

        return go(0)

    assert check(strings, 1000).status == "passed"
    assert check(strings, 20).status == "inconclusive"
    assert check(strings, 3).status == "fault"


def test_a_second_run_that_is_cut_short_proves_no_fault():
    numbers = [2] * 12
    whole = check(plain_searches.memo_of_failures, numbers, 13)
    assert whole.status == "passed"
    cut = check(plain_searches.memo_of_failures, numbers, 13, nodes=whole.result.nodes + 1)
    assert cut.status == "inconclusive"
    assert "The budget ran out before clew could tell whether tried should be undone." in cut["undo"].message


def test_a_heap_of_the_best_few_is_no_fault():
    def largest_sums(numbers, total, heap):
        heapq.heappushpop(heap, total)
        for i, number in enumerate(numbers):
            largest_sums(numbers[i + 1 :], total + number, heap)

    assert check(largest_sums, [5, 1, 4, 2], 0, [0, 0])


def test_a_new_order_is_a_fault_only_if_it_loses_something():
    def orders(left, path, found, copied):
        if not left:
            found.append(path)
        for item in left[::-1] if copied else left:
            left.remove(item)
            orders(left, (*path, item), found, copied)
            left.append(item)

    assert check(orders, [1, 2, 3, 4], (), [], True).status == "inconclusive"
    assert check(orders, [1, 2, 3, 4], (), [], False).status == "fault"


def test_a_recursion_with_no_options_is_no_search():
    def sift(heap, at):
        if 2 * at + 1 < len(heap) and heap[2 * at + 1] < heap[at]:
            heap[at], heap[2 * at + 1] = heap[2 * at + 1], heap[at]
            sift(heap, 2 * at + 1)

    def heapify(heap):
        for at in reversed(range(len(heap))):
            sift(heap, at)

    assert check(heapify, [9, 8, 7, 6, 5, 4, 3, 2]).status == "passed"


def test_an_exception_is_a_fault_at_its_own_line():
    def go(k):
        return [0][k] + go(k + 1)

    message = check(go, 0)["undo"].message
    assert "go(k=0) raises IndexError: list index out of range" in message
    assert f"(test_check_functions.py, line {go.__code__.co_firstlineno + 1})" in message


def test_endless_recursion_is_a_fault():
    def go(k):
        return go(k + 1)

    assert re.search(r"RecursionError.*test_check_functions\.py", check(go, 0)["undo"].message)


def test_an_endless_loop_obeys_time_whatever_it_catches():
    def go(k):
        while k:
            try:
                while True:
                    k = 1
            except Exception:
                pass
        return go(1)

    report = check(go, 0, time=0.1)
    assert report.result.status == "time_limit"
    assert report.status == "inconclusive"


def test_a_function_that_does_not_recurse_is_not_passed():
    assert check(lambda n: n + 1, 1)["undo"].verdict == "inconclusive"


@pytest.mark.parametrize("seed", range(25))
def test_being_watched_changes_nothing(seed):
    assert difference(programs.program(seed), judge.watched) is None


def test_nothing_is_left_changed_or_printed(capsys):
    path, code, state = [], plain_searches.printed_subsets.__code__, random.getstate()
    check(plain_searches.printed_subsets, [1, 2], 0, path)
    check(plain_searches.queens_in_globals, 0)
    check(plain_searches.with_a_context, 3)
    assert path == []
    assert plain_searches.printed_subsets.__code__ is code
    assert plain_searches.TRIES == 0
    assert not any(map(any, plain_searches.BOARD))
    assert random.getstate() == state
    assert capsys.readouterr().out == ""


def test_fast_functions_methods_and_partials():
    assert check(clew.fast(faults.queens), 5).status == "fault"
    assert check(partial(faults.queens, n=5)).status == "fault"
    assert check(plain_searches.Colouring([(0, 1)], 2).solutions).result.value == [{0: 0, 1: 1}, {0: 1, 1: 0}]


def test_keywords_go_to_the_function_unless_they_could_be_clews():
    def walk(at, goal=5, limit=None, time=0):
        return at if at == goal else walk(at + 1, goal)

    assert check(walk, 0, goal=3, limit=None).result.value == 3
    with pytest.raises(clew.InputError, match=r"time= could be meant for clew\.check or for walk"):
        check(walk, 0, time=3)
    with pytest.raises(clew.InputError, match="missing a required argument: 'at'"):
        check(walk)


def test_compiled_and_interpreted_are_compared():
    report = clew.check(count_queens, 8)
    assert report.status == "passed"
    assert report.result.nodes == 2057
    assert report["compiling"].message == "In all 2,057 calls, the compiled and the interpreted function agree."


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda call, value: value + 1, "Compiled, the result is 3. Interpreted, it is 2."),
        (lambda call, value: call[1].append(7) or value, "Compiled, log is [1, 7]. Interpreted, it is [1]."),
        (lambda call, value: print("more") or value, "Compiled, what it prints is ['more']. Interpreted, it is []."),
    ],
)
def test_a_difference_in_compiled_code_is_a_fault(spoil, expected, monkeypatch):
    from clew.functions import native

    def length(log, n):
        if n == 1:
            log.append(n)
        return n and 1 + length(log, n - 1)

    run = native.run
    monkeypatch.setattr(native, "run", lambda program, call, meter: spoil(call, run(program, call, meter)))
    finding = clew.check(length, [], 2)["compiling"]
    assert finding.verdict == "fault"
    assert expected in finding.message


def test_the_order_of_a_set_is_no_difference():
    def orders(left):
        return [[word, *rest] for word in left for rest in orders(left - {word})] if left else [[]]

    assert clew.check(orders, {"ant", "bee", "cat", "dog"}).status == "passed"


def test_an_obstacle_is_a_fault_only_if_compiling_is_required():
    assert clew.check(plain_searches.with_a_context, 2)["compiling"].verdict == "skipped"
    assert clew.check(plain_searches.with_a_context, 2, compiled=True)["compiling"].verdict == "fault"


def test_the_command(cli):
    printed = cli("check", f"{FAULTS}:permutations", "abc", "--interpreted", status=1).out
    assert "used[i] = True" in printed
    assert printed.endswith("permutations has a fault.\n")
    region = f"{FAULTS}:region", '["..", ".."]', "x=0", "y=0", "--interpreted"
    assert json.loads(cli("check", *region, "--json", status=1).out)["findings"][0]["attributes"] == ["seen"]
    assert cli("check", *region, "--keeps", "seen").out.endswith("region passed.\n")


STUDENT = """
import clew
class Solution:
    def count(self, n):
        return 1 if n < 2 else self.count(n - 1) + self.count(n - 2)
class Needy:
    def __init__(self, n): ...
    def count(self): ...
def walk(time):
    return time and walk(time - 1)
def make(n):
    from clew.problems import queens
    return queens.problem(n, "pruned")
print("loading")
"""


@pytest.mark.parametrize(
    ("words", "nodes"), [(["Solution.count", 4], 9), (["walk", "time=3"], 4), (["make", 4], 17)], ids=str
)
def test_what_the_command_takes(cli, words, nodes):
    Path("student.py").write_text(STUDENT)
    printed = cli("check", f"student.py:{words[0]}", *words[1:], "--json", "--interpreted", "--time", 30)
    assert json.loads(printed.out)["result"]["nodes"] == nodes


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["student.py"], "name a function, as FILE.py:NAME; it has walk, make"),
        (["student.py:wlak"], "there is no class or function wlak; it has walk, make"),
        (["student.py:walk"], "student.py: walk(time): missing a required argument: 'time'"),
        (["student.py:Solution"], "name a method of it; it has Solution.count"),
        (["student.py:Needy.count"], "Needy takes arguments"),
        (["student.py:walk", 3, "--minimize"], "--minimize is for a Problem"),
        (["queens", 4, "--keeps", "seen"], "--keeps is for a plain function"),
    ],
)
def test_bad_commands(cli, words, message):
    Path("student.py").write_text(STUDENT)
    assert message in cli("check", *words, status=2).err


SCRIPT = """
used, found = set(), []
def orders(path):
    if len(path) == 3:
        found.append(path)
    for item in range(3):
        if item not in used:
            used.add(item)
            orders([*path, item])
orders([])
print(found[0])
"""


def test_a_script_with_no_main_guard_is_checked_before_it_has_run(cli):
    Path("script.py").write_text(SCRIPT)
    assert "leaves 2 in used" in cli("check", "script.py", "[]", "--interpreted", status=1).out


def test_a_function_that_imports_a_library_obeys_the_limits(cli):
    Path("endless.py").write_text("def go(k):\n    import numpy\n    return k and go(k - 1) + go(k - 1)\n")
    assert "the first 50 calls" in cli("check", "endless.py", 99, "--nodes", 50, "--interpreted").out
