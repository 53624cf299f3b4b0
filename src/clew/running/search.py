"""Drives the loop: limits, Ctrl-C, progress and results."""

import copy
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from clew.core import clock, loop
from clew.core.copying import detached, private_copy
from clew.core.hooks import Hooks
from clew.core.memo import RememberingStack, checked_memory
from clew.core.names import Names
from clew.core.optimising import SIGNS, first_incumbent
from clew.core.problem import Problem
from clew.core.stack import DONE, ENTER, LEAVE, NO_LIMIT, Stack
from clew.core.work import Work, go_to, named, open_work, share_ahead
from clew.errors import Beyond64Bits, CompileError, InterpretedWarning, warn
from clew.problems.variants import check_choice
from clew.running.failures import note_path, repeat_in_python, resume_in_python
from clew.running.gauge import Gauge
from clew.running.interrupts import Interrupt
from clew.running.limits import Limits
from clew.running.result import Result, Status

Progress = Callable[[Result], object]

PROGRESS_PERIOD = 0.1
_NONE = object()


class Search:
    """One search of a problem's tree, which can be stopped and run again. The problem is left as it was.

    `start` is a path prefix, whose subtree is searched, or the `open_work()` of another search.
    `weighted` counts each solution by the problem's `weight`. `goal` is "minimize" or "maximize", for an optimiser.
    `memory` caps the table for `key`, in megabytes.
    """

    _can_spare = True  # whether it takes a Work that leaves some of a node's options to another

    def __init__(
        self,
        problem: Problem,
        *,
        start: Work | Sequence[int] = (),
        seed: int | None = None,
        shuffle: bool = False,
        compiled: bool | None = None,
        weighted: bool = True,
        goal: str | None = None,
        memory: float | None = None,
    ) -> None:
        began = perf_counter()
        check_choice("goal", goal, (None, *SIGNS))
        self._hooks = hooks = Hooks(problem, weighted and not goal, SIGNS[goal] if goal else 0)
        self._original = problem
        self._incumbents: list[Any] = [first_incumbent(problem, hooks.sign)] if goal else []  # one for each era
        self._parts: Sequence[Any] | None = None  # of the problem, if its work is shared out
        self._standing: Work | None = None  # its open work, if it has not moved since that was asked for
        self._problem = self._copy()
        frames, megabytes = (problem._depth_limit, bool(shuffle), operator.index(seed or 0)), checked_memory(memory)
        self._stack = RememberingStack(*frames, megabytes) if hooks.remembers else Stack(*frames)
        self._first: Any = _NONE
        self._first_at: Work | None = None
        self._cost: Any = None
        self._status: Status = "running"
        self._broken = False
        self._seconds = self._unspent_set_up = self._compile_seconds = 0.0
        self._wants_compiled = compiled
        self._compiled = False
        with Interrupt() as interrupt:
            self._advance = self._prepare()
        self._interrupted_early = interrupt.requested
        self._go_to(start if isinstance(start, Work) else Work(tuple(start)))
        self._whole = share_ahead(self._stack)
        self.charge_set_up(perf_counter() - began - self._compile_seconds)

    def _copy(self) -> Problem:
        copies: dict[int, Any] = {}
        problem = self._original if self._original._is_private else private_copy(self._original, copies)
        self._names = Names(lambda: [copies.get(id(it), it) for it in self._parts or ()])
        if self._incumbents:
            problem.incumbent = self._incumbents[0]
        return problem

    def _go_to(self, work: Work) -> None:
        go_to(work, self._stack, self._step, partial(self._see, self._problem, self._stack), self._names)
        if self._incumbents:
            self._see(self._problem, self._stack, self._incumbents[0] if self._cost is None else self._cost)

    def _see(self, problem: Problem, stack: Stack, incumbent: Any) -> None:
        """Start an era in which the hooks see this incumbent."""
        problem.incumbent, stack.era, stack.has_incumbent = incumbent, len(self._incumbents), self._cost is not None
        self._incumbents.append(incumbent)

    def _beat(self, cost: Any) -> None:
        """Take a cost that was found elsewhere as the one to beat, if it is better."""
        if cost is not None and (self._cost is None or self._hooks.sign * cost < self._hooks.sign * self._cost):
            self._cost = cost
            self._see(self._problem, self._stack, cost)

    def _move_to(self, work: Work) -> None:
        """Leave what is open, and stand at another place with the counters at 0. A table for `key` is kept."""
        if not self._broken:
            self._unwind()
        self._problem, self._broken, self._standing = self._copy(), False, None
        self._stack.rewind()
        self._advance = self._rebound()
        self._go_to(work)

    def _take_up(self, work: Work) -> None:
        """Stand at the work. If it is the first half of what is open, the path need not be walked again."""
        here = None if self._broken else self._standing or self._named_work()
        self._standing = None
        if here == work:
            return
        if here and here.begins_with(work):
            self._narrow(work)
        else:
            self._move_to(work)

    def _share(self, parts: Sequence[Any]) -> None:
        """From now on, give work in terms that other searches can take up. `parts` are those of the problem."""
        self._parts = parts
        if not self._compiled:
            self._advance = self._rebound()

    def _named_work(self) -> Work | None:
        """The open work, for another search to take up."""
        work = self.open_work()
        self._standing = work and self._named(work)
        return self._standing

    def _named(self, work: Work) -> Work:
        """The options of clew's own problems are integers in a fixed order."""
        return work if self._parts is None or self._original._label else named(work, self._stack, self._names)

    def _solution_at(self, place: Work) -> Any:
        """The value of a solution that another run found. This search is left at the root."""
        self._move_to(place)
        self._hooks.viable(self._problem, len(place.path))
        self._hooks.complete(self._problem, len(place.path))
        value = self._solution()
        self._move_to(Work())
        return value

    def _seek_first(self, is_wanted: bool) -> None:
        """Forget the first solution, and say whether the next is to be kept in its place."""
        self._first, self._first_at = _NONE if is_wanted else None, None

    def _narrow(self, work: Work) -> None:
        self._stack.spare(work.floor, work.spared)
        self._stack.mark_partial()

    def _twin(self) -> "Search":
        """Another search of the same tree, for another thread, with no new compile."""
        twin = copy.copy(self)
        twin._incumbents, twin._cost = self._incumbents[:1], None
        twin._first, twin._first_at, twin._standing, twin._interrupted_early = _NONE, None, None, False
        twin._stack = self._stack.fresh()
        if isinstance(self._stack.path, list):
            twin._stack.use_lists()
        twin._broken = True  # until it is moved somewhere
        return twin

    def _unwind(self) -> None:
        """Undo the path, for the sake of a class that keeps state in a global."""
        for depth, option in reversed(list(enumerate(() if self._compiled else self._stack.current_path()))):
            self._hooks.undo(self._problem, depth, option)

    def _rebound(self) -> Callable[[], int]:
        """The loop, on the present problem and stack."""
        hooks = self._hooks
        if self._parts:
            hooks = copy.copy(hooks)
            hooks.options = self._names.noting(hooks.options)
        objects = self._problem, hooks, self._stack
        return self._advance.on(*objects) if hasattr(self._advance, "on") else partial(loop.advance, *objects)

    def charge_set_up(self, seconds: float) -> None:
        """Count time spent preparing the problem as search time, and against the next run's limit."""
        self._seconds += seconds
        self._unspent_set_up += seconds

    def _start_over(self, change: Callable[[Any], object]) -> None:
        """Search from the root again, after `change` has reset the problem. It costs far less than a new search."""
        change(self._original)
        change(self._problem)
        self._stack.rewind()
        self._first, self._broken = _NONE, False
        self._seconds = self._unspent_set_up = 0.0

    def run(
        self,
        *,
        time: float | None = None,
        nodes: int | None = None,
        limit: int | None = None,
        progress: Progress | None = None,
        until_depth: int | None = None,
    ) -> Result:
        """Search for at most `time` more seconds, `nodes` more nodes and `limit` more solutions.

        The result covers every run so far. `progress` is given one about ten times a second.
        With `until_depth`, it also stops before the first node that deep, whose path is then `arrival`.
        """
        self._stack.fence = NO_LIMIT if until_depth is None else until_depth
        for _ in self._run(Limits.checked(time, nodes, limit), progress, every_solution=False):
            pass
        return self.result

    @property
    def arrival(self) -> tuple[int, ...] | None:
        stack = self._stack
        return stack.current_path() if stack.phase == ENTER and stack.depth >= stack.fence else None

    def skip_arrival(self) -> None:
        """Go on as if the subtree at `arrival` had been searched."""
        self._stack.phase = LEAVE
        self._stack.mark_partial()

    def open_work(self) -> Work | None:
        """What is left to search, or None if nothing is."""
        self._check_usable()
        return open_work(self._stack, self._incumbents)

    @property
    def result(self) -> Result:
        stack = self._stack
        best = stack.best_path()
        return Result(
            status=self._status,
            solutions=_plain(stack.solutions),
            nodes=stack.nodes,
            attempts=stack.attempts,
            backtracks=stack.backtracks - (stack.spared > 0 and stack.depth == stack.floor and stack.phase >= LEAVE),
            max_depth=max(stack.max_depth, stack.deepest_counted),
            depth_at_stop=stack.depth,
            seconds=self._seconds,
            compile_seconds=self._compile_seconds,
            compiled=self._compiled,
            solution=None if self._first is _NONE else self._first,
            best=best,
            score=None if best is None else _plain(stack.best_score),
            cost=self._cost,
            optimal=(self._status == "exhausted" and self._cost is not None) if self._hooks.sign else None,
        )

    def _prepare(self) -> Callable[[], int]:
        if self._wants_compiled is None or self._wants_compiled:
            began = perf_counter()
            try:
                kernel = self._compile()
                self._compiled = True
                return kernel
            except CompileError as error:
                self._give_up_compiling(str(error))
            finally:
                self._compile_seconds = perf_counter() - began
        self._stack.use_lists()
        return partial(loop.advance, self._problem, self._hooks, self._stack)

    def _give_up_compiling(self, why: str) -> None:
        name = type(self._problem).__name__
        if self._wants_compiled:
            raise CompileError(f"{name} can't be compiled. {why}") from None
        message = f"{name} can't be compiled, so it runs interpreted, about 100 times slower. {why}"
        warn(message, InterpretedWarning)
        self._compiled = False

    def _compile(self) -> Callable[[], int]:
        from clew.native.kernel import Kernel  # loads LLVM

        return Kernel(loop.advance, self._problem, self._hooks, self._stack, bounds_check=self._problem._bounds_check)

    def _run(self, limits: Limits, progress: Progress | None, every_solution: bool) -> Iterator[Any]:
        """Yield the first solution, or every one. Time spent by the consumer is not counted."""
        self._check_usable()
        stack, self._standing = self._stack, None
        deadline = self._seconds - self._unspent_set_up + limits.time
        self._unspent_set_up = 0
        stack.node_limit = min(stack.nodes + limits.nodes, NO_LIMIT)
        goal = math.inf if limits.solutions == NO_LIMIT else stack.solutions + limits.solutions
        report_at = self._seconds + PROGRESS_PERIOD
        self._status = "running"
        stack.lists_solutions = every_solution
        gauge = Gauge(self._whole, share_ahead(self._stack), self._seconds) if progress and goal == math.inf else None
        while self._status == "running":
            wants_value = every_solution or self._first is _NONE or bool(self._hooks.sign)
            stack.solution_limit = int(min(stack.solutions + 1 if wants_value else goal, NO_LIMIT))
            stack.is_unlimited = self._compiled and stack.solution_limit == stack.node_limit == stack.fence == NO_LIMIT
            value = _NONE
            began, before = perf_counter(), self._seconds
            try:
                with Interrupt() as interrupt, clock.ticking():
                    event = loop.PAUSED
                    while event != loop.SOLUTION and self._status == "running":
                        event = self._slice(hurry=self._seconds >= deadline)
                        if event == loop.SOLUTION and wants_value:
                            value = self._solution()
                        self._seconds = before + perf_counter() - began
                        if progress and self._seconds >= report_at:
                            progress(gauge.read(self.result, share_ahead(self._stack)) if gauge else self.result)
                            report_at = self._seconds + PROGRESS_PERIOD
                        self._status = self._judge(event, goal, deadline, interrupt.requested)
                if interrupt.requested and self._status == "running":
                    self._status = "interrupted"
            except KeyboardInterrupt:
                self._seconds = before + perf_counter() - began
                self._status = "interrupted"
            self._interrupted_early = False
            if value is not _NONE:
                yield value

    def _slice(self, hurry: bool) -> int:
        stack = self._stack
        if stack.phase == DONE:
            return loop.FINISHED
        stack.tick = clock.NEVER if hurry or self._interrupted_early else clock.now()
        event = self._step()
        if event == loop.NEEDS_ROOM and self.arrival is None:
            stack.grow()
        if event == loop.NEEDS_MEMORY:
            stack.make_room_to_remember()
        if event == loop.SOLUTION and self._hooks.sign:
            self._cost = _plain(self._problem.incumbent)
            self._see(self._problem, stack, self._cost)
        return event

    def _judge(self, event: int, goal: float, deadline: float, interrupted: bool) -> Status:
        stack = self._stack
        if stack.solutions >= goal:
            return "solved"
        if event == loop.FINISHED:
            return "exhausted"
        if event == loop.NEEDS_ROOM:
            return "running" if self.arrival is None else "node_limit"
        if self._seconds >= deadline:
            return "time_limit"
        if event == loop.NODE_LIMIT:
            return "node_limit"
        return "interrupted" if interrupted or self._interrupted_early else "running"

    def _solution(self) -> Any:
        hook = self._hooks.solution
        value = self._stack.current_path() if hook is None else detached(hook(self._problem))
        if self._first is _NONE or self._hooks.sign:
            eras = self._stack.eras[: self._stack.depth if self._incumbents else 0]
            self._first = value
            seen = tuple(self._incumbents[it] for it in eras)
            self._first_at = self._named(Work(self._stack.current_path(), incumbents=seen))
        return value

    def _step(self) -> int:
        self._broken = True  # until the loop returns: a hook that raises leaves the state half changed
        try:
            event = self._advance()
        except Exception as error:
            failure = error
        else:
            self._broken = False
            return event
        if self._compiled and isinstance(failure, Beyond64Bits):
            self._give_up_compiling(f"At depth {self._stack.depth}, {failure}.\nTo make it fast, keep to 64 bits.")
            self._problem = resume_in_python(self._rebuilt, open_work(self._stack, self._incumbents), self._stack)
            self._advance = partial(loop.advance, self._problem, self._hooks, self._stack)
            return self._step()
        path = self._stack.current_path()
        if self._compiled:
            failure = repeat_in_python(failure, self._rebuilt, self._problem, self._hooks, self._stack)
        note_path(failure, path)
        raise failure

    def _rebuilt(self, work: Work) -> tuple[Problem, Stack]:
        problem, stack = self._copy(), self._stack.fresh()
        stack.use_lists()
        advance = partial(loop.advance, problem, self._hooks, stack)
        go_to(work, stack, advance, partial(self._see, problem, stack), self._names)
        if self._cost is not None:
            self._see(problem, stack, self._cost)
        return problem, stack

    def _check_usable(self) -> None:
        if self._broken:
            raise RuntimeError("this search was cut off inside a hook, and can't go on")


def _plain(number: Any) -> Any:
    return number.item() if hasattr(number, "item") else number
