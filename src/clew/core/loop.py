"""The search loop. The same source runs compiled and interpreted."""

from typing import Any

from clew.core.hooks import Hooks
from clew.core.stack import DONE, ENTER, HIT, LEAVE, NO_LIMIT, NOT_YET, OPEN, SCAN, Stack
from clew.errors import Beyond64Bits
from clew.native.primitives import copy_first, rarely, returned_kind, returns_a_key

# Why the loop returned.
PAUSED, SOLUTION, NODE_LIMIT, NEEDS_ROOM, FINISHED, NEEDS_MEMORY, REMEMBERED = range(7)


def advance(problem: Any, hooks: Hooks, stack: Stack) -> int:
    """Search until there is something to report, and say what.

    Invariant: the problem's state is that of the node `stack.path[:stack.depth]`, `stack.phase` says
    what happens to that node next, and every node before it in depth-first order is finished. So the
    loop can return anywhere, and a later call goes on as if it had not.
    """
    known = returned_kind(hooks.options, problem)
    returns_a_key(hooks.key, problem)
    while True:
        if stack.phase <= OPEN:
            if rarely(stack.depth > stack.max_depth):
                if stack.depth >= min(stack.room, stack.fence):
                    return NEEDS_ROOM
                stack.max_depth = stack.depth
            if stack.phase == ENTER and enter(problem, hooks, stack):
                return SOLUTION
            if hooks.remembers and stack.phase == OPEN and not stack.is_replaying:
                outcome = stack.recall(hooks.key(problem, stack.depth))
                if outcome == NOT_YET:
                    return NEEDS_MEMORY
                if outcome == HIT:
                    stack.phase = LEAVE
                    if stack.solutions >= stack.solution_limit and stack.solution_limit != NO_LIMIT:
                        return REMEMBERED
            if stack.phase == OPEN:
                if hooks.sign:
                    stack.eras[stack.depth] = stack.era
                if not stack.open(hooks.options(problem, stack.depth), known):
                    return NEEDS_ROOM
                stack.phase = SCAN
            if stack.must_pause():
                return PAUSED

        while stack.phase != ENTER:
            if stack.phase == LEAVE:
                if stack.depth == stack.floor:
                    stack.phase = DONE
                    return FINISHED
                hooks.undo(problem, stack.depth - 1, stack.path[stack.depth - 1])
                stack.pop()
                stack.phase = SCAN

            kind = stack.frame_kind(known)
            while stack.cursor != stack.end:
                option = stack.peek(kind)
                if hooks.allowed(problem, stack.depth, option):
                    # Stopping only here lets a tree of exactly `node_limit` nodes end as exhausted.
                    if stack.nodes >= stack.node_limit:
                        return NODE_LIMIT
                    hooks.choose(problem, stack.depth, option)
                    stack.skip(kind)
                    stack.push(option)
                    stack.phase = ENTER
                    break
                stack.skip(kind)
                if stack.must_pause():
                    return PAUSED
            else:
                stack.backtracks += 1
                if hooks.remembers:
                    stack.remember()
                stack.phase = LEAVE


def enter(problem: Any, hooks: Hooks, stack: Stack) -> bool:
    """Count the node, score it, and decide whether to open it. True if it is a solution to report."""
    depth = stack.depth
    stack.nodes += 1
    if hooks.scores:
        score = hooks.score(problem, depth)
        if rarely((score > stack.best_score) | (stack.best_depth < 0)):
            stack.best_score = score
            stack.best_depth = depth
            copy_first(stack.best, stack.path, depth)
    if not hooks.viable(problem, depth):
        stack.phase = LEAVE
        return False
    is_leaf = bool(hooks.complete(problem, depth))
    is_solution = bool(hooks.accept(problem, depth)) if hooks.accepts else is_leaf
    if hooks.sign and not stack.is_replaying:
        is_solution = is_solution and improves(problem, hooks, stack)
        if hooks.bounds and not is_leaf:
            is_leaf = stack.has_incumbent and not beats(hooks.bound(problem, depth), problem, hooks)
    if is_solution:
        total = stack.solutions + hooks.weight(problem, depth)
        if rarely(total < 0):
            raise Beyond64Bits("the count is past 2**63")
        stack.solutions = total
    stack.phase = LEAVE if is_leaf else OPEN
    if hooks.counts_below and stack.is_unlimited and not is_leaf and hooks.count_below(problem, depth, stack):
        stack.phase = LEAVE
    return is_solution and stack.solutions >= stack.solution_limit and not stack.is_replaying


def improves(problem: Any, hooks: Hooks, stack: Stack) -> bool:
    """If this solution is the best so far, make it the incumbent."""
    cost = hooks.cost(problem, stack.depth)
    if cost != cost:
        raise ValueError("cost returned NaN")
    if stack.has_incumbent and not beats(cost, problem, hooks):
        return False
    problem.incumbent = cost
    stack.has_incumbent = True
    return True


def beats(cost: Any, problem: Any, hooks: Hooks) -> bool:
    """Put so that a bound that is NaN cuts nothing."""
    return not (cost >= problem.incumbent if hooks.sign > 0 else cost <= problem.incumbent)
