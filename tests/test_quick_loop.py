"""The interpreter's quick loop against the loop itself: the same calls, and the same stack at every stop."""

from functools import partial

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from trees import CostTree, RangeTree, trees

import clew
from clew.core import clock, loop, quick_loop, stack
from clew.core.hooks import REQUIRED, THROUGH_THE_OBJECT
from clew.core.work import open_work, widths_of
from clew.running.cursor import Cursor
from clew.running.executors import Executor
from clew.running.request import Request

OPTIONAL = ["allowed", "viable", "accept", "weight", "score", "bound"]
goals_and_trees = st.tuples(st.just("count"), trees) | st.sampled_from([("minimize", 1), ("maximize", -1)]).flatmap(
    lambda goal: st.tuples(st.just(goal[0]), st.builds(CostTree, st.integers(0, 10**9), *map(st.just, (5, 4, goal[1]))))
)
hook_names = st.sets(st.sampled_from(OPTIONAL))


class TheLoop(Executor):
    def bind(self, function, *objects):
        return partial(function, *objects)


def logged(tree, hooks, goal, executor, event=lambda calls: None):
    """A cursor on the tree with only these optional hooks, and the list of its calls, each of which is an event."""
    calls = []

    def hook(name):
        def call(problem, *arguments):
            calls.append((name, *arguments, problem.incumbent))
            event(calls)
            return getattr(type(tree), name)(problem, *arguments)

        return call

    wanted = {*REQUIRED, "undo", "cost", *hooks}
    members = {name: hook(name) if name in wanted else getattr(clew.Problem, name) for name in THROUGH_THE_OBJECT}
    problem = object.__new__(type("Logged", (type(tree),), members))
    vars(problem).update(vars(tree))
    return Cursor(problem, Request(goal=goal, weighted=goal == "count"), executor=executor), calls


def standing(cursor):
    frames = cursor.stack
    return cursor.result(), frames.phase, open_work(frames, cursor._incumbents), widths_of(frames)


def to_next_stop(cursor):
    while (event := cursor.step()) == loop.PAUSED:
        pass
    return event


@given(goals_and_trees, hook_names, st.integers(1, 30), st.integers(1, 4), st.integers(2, 40))
def test_each_stop(goal_and_tree, hooks, nodes, solutions, calls_a_tick):
    goal, tree = goal_and_tree
    theirs, their_calls = logged(tree, hooks, goal, TheLoop())
    ours, our_calls = logged(tree, hooks, goal, Executor(), lambda calls: len(calls) % calls_a_tick or clock.tick())
    event = None
    while event != loop.FINISHED:
        for frames in (ours.stack, theirs.stack):
            frames.node_limit = frames.nodes + nodes
            frames.solution_limit = frames.solutions + (solutions if goal == "count" else 1)
        event = to_next_stop(ours)
        assert event == to_next_stop(theirs)
        assert our_calls == their_calls
        assert standing(ours) == standing(theirs)


@given(trees, hook_names, st.integers(1, 200))
@example(RangeTree(104, 5, 6), set(), 104)
def test_a_hook_that_raises_leaves_the_same_path_and_counters(tree, hooks, failing_call):
    outcomes = []
    for executor in (TheLoop(), Executor()):
        cursor, _ = logged(tree, hooks, "count", executor, lambda calls: 1 / (len(calls) - failing_call))
        try:
            to_next_stop(cursor)
        except ZeroDivisionError as error:
            outcomes.append(error.__notes__)
        outcomes.append(standing(cursor))
    assert outcomes[: len(outcomes) // 2] == outcomes[len(outcomes) // 2 :]


class Endless(clew.Problem):
    def __init__(self, offer, is_allowed=True):
        self.offer, self.is_allowed = offer, is_allowed

    def options(self, depth):
        return self.offer if depth else range(1)

    def allowed(self, depth, option):
        return self.is_allowed or not depth

    def choose(self, depth, option):
        pass

    def complete(self, depth):
        return False


def test_a_range_past_64_bits_of_refused_options_obeys_the_time():
    result = clew.count(Endless(range(2**70), is_allowed=False), time=0.02, compiled=False)
    assert result.status == "time_limit"
    assert 1 < result.attempts < 2**30


def test_the_pool_overflows_at_the_same_depth(monkeypatch):
    for module in (stack, quick_loop):
        monkeypatch.setattr(module, "POOL_LIMIT", 2048)
    with pytest.raises(clew.DepthLimitError, match="path to depth 21 hold"):
        clew.count(Endless([0] * 100), compiled=False)


def test_a_plain_search_takes_few_nodes_through_the_loop(monkeypatch):
    entered, enter = [], loop.enter
    monkeypatch.setattr(loop, "enter", lambda *arguments: entered.append(1) or enter(*arguments))
    assert clew.count(RangeTree(3, 6, 6), compiled=False).nodes > 100
    assert len(entered) < 20
