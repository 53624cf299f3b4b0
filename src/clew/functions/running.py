"""`clew.run`: a call with limits, and its statistics."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import ismethod
from types import GeneratorType
from typing import Any

from clew.compiler import loading
from clew.compiler.entering import Meter
from clew.compiler.parts import Call
from clew.compiler.read import classes
from clew.compiler.read.classes import Ownership
from clew.compiler.runtime.hosted import Stopped
from clew.errors import InputError
from clew.functions import fallback, native
from clew.functions.fast import Fast, plain_function
from clew.functions.profiling import Profiler
from clew.functions.programs import Refused, programs_of
from clew.running.budget import Budget
from clew.running.limits import Limits
from clew.running.result import Result, Status, as_call, ending


@dataclass(frozen=True, kw_only=True, repr=False)
class CallResult(Result):
    """The outcome of `clew.run`: a `Result` that also has the function's return value.

    `status` is "exhausted" if the function returned. `nodes` counts the calls of recursive functions, and `max_depth`
    is the deepest level of recursion, where the first call has depth 0.

    Attributes:
        value: What the function returned, or `None` if it was stopped. For a generator, it is a list of the items
            yielded, even if the generator was stopped early.
    """

    value: Any = None

    def __repr__(self) -> str:
        return as_call("Result", self._shown())

    def _shown(self) -> dict[str, Any]:
        names = "value", "status", "nodes", "max_depth", "seconds", "compile_seconds", "compiled"
        return {name: getattr(self, name) for name in names}

    def _headline(self) -> str:
        return "the function returned" if self.status == "exhausted" else ending(self)


class CallMeter(Meter):
    """The measures of a call that has a budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.most_nodes = budget, budget.limits.nodes
        self.compiled = True
        self.items: list[Any] | None = None
        budget.start()

    def compiled_in(self, seconds: float) -> None:
        super().compiled_in(seconds)
        self.budget.start()

    def look(self) -> None:
        if self.budget.judge() != "running":
            self.stop(self.budget.status)
        self.budget.report(self._progress)

    def _progress(self) -> Result:
        self.read()
        return self.result("running")

    def finish(self, value: Any) -> Any:
        if not isinstance(value, native.Stepper | GeneratorType):
            return value
        self.items = []
        if isinstance(value, native.Stepper):
            value.list_into(self.items)
        else:
            for item in value:
                self.items.append(item)
                self.look()
        return self.items

    def result(self, status: Status, value: Any = None) -> CallResult:
        depth = max(self.max_depth - 1, 0)  # as for a class, the root is at depth 0
        return CallResult(
            status=status,
            value=value,
            solutions=len(self.items or ()),
            nodes=self.nodes,
            attempts=max(self.nodes - 1, 0),
            backtracks=0,
            max_depth=depth,
            depth_at_stop=0,
            seconds=self.budget.seconds,
            compile_seconds=self.compile_seconds,
            compiled=self.compiled,
        )


def check_keywords(tool: str, function: Any, args: tuple[Any, ...], given: Mapping[str, object]) -> None:
    """Refuses a keyword that the tool has taken, if the function could have too."""
    code, count = plain_function(function).__code__, len(args) + ismethod(classes.unwrapped(function))
    for name in code.co_varnames[max(count, code.co_posonlyargcount) : code.co_argcount + code.co_kwonlyargcount]:
        if given.get(name) is not None:
            raise InputError(
                f"{name}= could be meant for {tool} or for {code.co_name}, which has a parameter of that name; "
                f"give {code.co_name} its own by position"
            )


def run(
    function: Callable[..., Any],
    /,
    *args: Any,
    time: float | None = None,
    nodes: int | None = None,
    progress: Callable[[Result], object] | None = None,
    compiled: bool | None = None,
    **keywords: Any,
) -> CallResult:
    """Call a function as `clew.fast` would, with optional limits, and return its value and statistics.

    For example, `clew.run(solve, 8, time=10)` calls `solve(8)` for at most ten seconds. Each call of a recursive
    function, whether `function` itself or one that it calls, counts as a node. Ctrl-C stops the call, as a limit does.

    Args:
        function: A function or method written in Python.
        *args: The function's positional arguments.
        time: Stop after this many seconds.
        nodes: Stop after this many nodes.
        progress: A function that is called with a `Result` about ten times a second.
        compiled: As in `clew.fast`.
        **keywords: Any other keywords are passed to the function.

    Returns:
        A `CallResult`, whose `value` is what the function returned. Its `status` is "exhausted" if the function
        returned, and otherwise "time_limit", "node_limit" or "interrupted".
    """
    given = {"time": time, "nodes": nodes, "progress": progress, "compiled": compiled}
    check_keywords("clew.run", function, args, given)
    return run_call(function, args, keywords, Limits.checked(time, nodes, None), progress, compiled)


def run_call(
    function: Callable[..., Any],
    args: tuple[Any, ...],
    keywords: dict[str, Any],
    limits: Limits,
    progress: Callable[[Result], object] | None = None,
    compiled: bool | None = None,
) -> CallResult:
    fast, meter = Fast(function, compiled), CallMeter(Budget(limits, progress))
    call, programs = Call((fast.function, *args, *keywords.values())), programs_of(fast.plain.__code__)
    try:
        if compiled is not False:
            try:
                return meter.result("exhausted", meter.finish(programs.run(call, tuple(keywords), meter, True)))
            except Refused as refused:
                obstacles = refused.obstacles
            fast.note_refused(obstacles)
        profiler = Profiler(meter, loading.recursing_in(call, tuple(keywords)), Ownership(fast.plain.__module__))
        meter.compiled, meter.nodes, meter.max_depth = False, 0, 0
        meter.budget.start()
        with profiler.watching(meter.budget.limits.time):
            value = meter.finish(fallback.call_directly(function, fast.function, fast.plain, args, keywords))
        if not meter.stopped:  # or else a bare `except` has swallowed the stop
            return meter.result("exhausted", value)
    except Stopped:
        pass
    except KeyboardInterrupt:
        meter.stopped = "interrupted"
    return meter.result(meter.stopped or "node_limit", meter.items)
