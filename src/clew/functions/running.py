"""`clew.run`: a call with limits, and its statistics."""

import ctypes
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import CO_GENERATOR
from time import perf_counter
from types import CodeType, FrameType, GeneratorType
from typing import Any

from clew.compiler import loading
from clew.compiler.heaps import WORD
from clew.compiler.parts import Call
from clew.compiler.read import classes
from clew.compiler.runtime.hosted import Stopped
from clew.engine.limits import Limits
from clew.engine.result import Result, Status
from clew.engine.search import PROGRESS_PERIOD
from clew.functions import fallback, native
from clew.functions.fast import Fast
from clew.functions.programs import Refused, programs_of


@dataclass(frozen=True, kw_only=True, repr=False)
class CallResult(Result):
    """`value` is what the function returned, or None if it was stopped. For a generator it lists the items."""

    value: Any = None

    def __repr__(self) -> str:
        shown = {it: getattr(self, it) for it in ("value", "status", "nodes", "max_depth")}
        shown |= {
            "seconds": round(self.seconds, 4),
            "compile_seconds": round(self.compile_seconds, 4),
            "compiled": self.compiled,
        }
        return f"Result({', '.join(f'{name}={it!r}' for name, it in shown.items())})"


class _Run(native.Meter):
    def __init__(self, limits: Limits, progress: Callable[[Result], object] | None) -> None:
        self.limits, self.progress, self.most_nodes = limits, progress, limits.nodes
        self.compiled = True
        self.items: list[Any] | None = None
        self.start()

    def start(self) -> None:
        self.began = self.reported = perf_counter()
        self.is_over = False

    def compiled_in(self, seconds: float) -> None:
        super().compiled_in(seconds)
        self.start()

    def look(self) -> None:
        now = perf_counter()
        if now - self.began >= self.limits.time:
            if self.is_over and self.heap:  # a bare `except` has swallowed the first
                self.heap.words[WORD["abandoned"]] = self.heap.words[WORD["effects"]] = 1
            self.is_over = True
            raise Stopped("time_limit")
        if self.progress and now - self.reported >= PROGRESS_PERIOD:
            self.reported = now
            self.read()
            self.progress(self.result("running"))

    def finish(self, value: Any) -> Any:
        if not isinstance(value, native.Steps | GeneratorType):
            return value
        self.items = []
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
            seconds=perf_counter() - self.began,
            compile_seconds=self.compile_seconds,
            compiled=self.compiled,
        )


class _Profiler:
    """Counts nodes in Python. The compiler has named the functions that recurse, but for any that an obstacle hid."""

    def __init__(self, run: _Run, recursing: list[CodeType], ownership: classes.Ownership) -> None:
        self.run, self.recursing, self.ownership = run, set(recursing), ownership
        self.calls, self.active = Counter[CodeType](), Counter[CodeType]()
        self.depth = self.events = 0
        self.started: dict[CodeType, int] = {}

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        code, run = frame.f_code, self.run
        if event == "return":
            self.active[code] -= 1
            self.depth -= code in self.recursing
        elif event == "call":
            self.active[code] += 1
            if self.active[code] > 1 and code not in self.recursing and self._is_a_node(frame):
                self.recursing.add(code)
                run.nodes, self.depth = run.nodes + self.calls[code], self.depth + self.active[code] - 1
            is_new = not code.co_flags & CO_GENERATOR or self.started.setdefault(code, frame.f_lasti) == frame.f_lasti
            self.calls[code] += is_new
            if code in self.recursing:
                if is_new and run.nodes >= run.most_nodes:
                    raise Stopped("node_limit")
                run.nodes, self.depth = run.nodes + is_new, self.depth + 1
                run.max_depth = max(run.max_depth, self.depth)
                if run.nodes % 1024 == 0:
                    run.look()

    def _is_a_node(self, frame: FrameType) -> bool:
        name = frame.f_code.co_name
        return (name == "<lambda>" or not name.startswith("<")) and self.ownership.has_module(
            frame.f_globals.get("__name__")
        )


class _OutOfTime(Stopped):
    def __init__(self) -> None:
        super().__init__("time_limit")


@contextmanager
def _profiling(profiler: _Profiler, seconds: float) -> Iterator[None]:
    """A loop that makes no calls is stopped from another thread."""
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
    this = ctypes.c_ulong(threading.get_ident())
    timer = threading.Timer(min(seconds + 0.02, threading.TIMEOUT_MAX), interrupt, (this, ctypes.py_object(_OutOfTime)))
    before, timer.daemon = sys.getprofile(), True
    timer.start()
    sys.setprofile(profiler)
    try:
        yield
    finally:
        sys.setprofile(before)
        timer.cancel()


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
    """Call a function as `clew.fast` would, and count its nodes: the calls of every function in it that recurses.

    It stops after `time` seconds or `nodes` nodes, or at Ctrl-C, and the status says which.
    `progress` gets a `Result` ten times a second. Any other keyword goes to the function.
    """
    fast, meter = Fast(function, compiled), _Run(Limits.checked(time, nodes, None), progress)
    call, programs = Call((fast.function, *args, *keywords.values())), programs_of(fast.plain.__code__)
    try:
        if compiled is not False:
            try:
                return meter.result("exhausted", meter.finish(programs.run(call, tuple(keywords), meter, True)))
            except Refused as refused:
                message = str(refused)
            fast.note_refused(message)
        profiler = _Profiler(
            meter, loading.recursing_in(call, tuple(keywords)), classes.Ownership(fast.plain.__module__)
        )
        meter.compiled, meter.nodes, meter.max_depth = False, 0, 0
        meter.start()
        with _profiling(profiler, meter.limits.time):
            value = meter.finish(fallback.call_directly(function, fast.function, fast.plain, args, keywords))
        return meter.result("exhausted", value)
    except Stopped as stop:
        return meter.result(stop.args[0], meter.items)
    except KeyboardInterrupt:
        return meter.result("interrupted", meter.items)
