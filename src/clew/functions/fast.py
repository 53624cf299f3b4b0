"""`clew.fast`"""

import functools
import inspect
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter
from types import FunctionType, MethodType
from typing import Any, TypeVar, overload

from clew.compiler.entering import Meter
from clew.compiler.obstacles import Obstacle, listing
from clew.compiler.ops.table import rule
from clew.compiler.parts import Call
from clew.compiler.read import classes
from clew.compiler.runtime.hosted import Abandoned
from clew.errors import CompileError, InputError, InterpretedWarning, warn
from clew.functions import fallback, native
from clew.functions.economy import Economy
from clew.functions.programs import Refused, programs_of

F = TypeVar("F", bound=Callable[..., Any])

_is_all_in_python = ContextVar("is_all_in_python", default=False)


@contextmanager
def all_in_python() -> Iterator[None]:
    """Inside it, a fast function is only the function, so that it can be watched."""
    token = _is_all_in_python.set(True)
    try:
        yield
    finally:
        _is_all_in_python.reset(token)


def plain_function(function: Any) -> FunctionType:
    """The Python function inside a bound method, a cache, or what `fast` returned."""
    inner = classes.unwrapped(function)
    while isinstance(inner, MethodType | classes.CACHED):
        inner = classes.unwrapped(inner.__func__ if isinstance(inner, MethodType) else inner.__wrapped__)
    if not isinstance(inner, FunctionType):
        raise InputError(f"expected a function or a method that is written in Python, not {function!r}")
    return inner


class Fast:
    """Makes each call of a function in compiled code if it can, and in Python if not."""

    TRIFLE = 200e-6
    TRIAL = 0.02  # seconds of stepping that a generator may waste

    def __init__(self, function: Any, compiled: bool | None) -> None:
        self.function, self.plain, self.compiled = classes.unwrapped(function), plain_function(function), compiled
        self.economy, self.told = Economy(self.TRIFLE), set[str]()
        self._refusal: list[Obstacle] = []
        call = (
            self._call_generator
            if inspect.isgeneratorfunction(self.plain) and type(self.function) is not classes.CACHED
            else self._call
        )

        def wrapper(*args: Any, **keywords: Any) -> Any:
            return self.function(*args, **keywords) if _is_all_in_python.get() else call(args, keywords)

        self.wrapper = functools.update_wrapper(wrapper, self.function)
        vars(wrapper)[classes.FAST] = self.function, wrapper
        if type(self.function) is classes.CACHED:
            for name in ("cache_info", "cache_clear", "cache_parameters"):
                vars(wrapper)[name] = lambda name=name: getattr(self.function, name)()

    def _call(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        if self.compiled is False:
            return self._in_python(args, keywords)
        began = perf_counter()
        if self.economy.prefers_python:
            try:
                return self._in_python(args, keywords)
            finally:
                self.economy.note_python(perf_counter() - began)
        call, meter = Call((self.function, *args, *keywords.values())), self.new_meter()
        try:
            value = programs_of(self.plain.__code__).run(call, tuple(keywords), meter, bool(self.compiled))
        except Refused as refused:
            obstacles = refused.obstacles
        else:
            if type(value) is native.Stepper:
                return (
                    value.steps()
                    if self.compiled or self._is_worth_stepping(value)
                    else self._in_python(args, keywords)
                )
            if not (self.compiled or meter.compile_seconds):
                self.note_cost(perf_counter() - began, meter.running)
            return value
        self.note_refused(obstacles)
        return self._in_python(args, keywords)

    def _is_worth_stepping(self, stepper: native.Stepper) -> bool:
        """A generator can't change to Python halfway, so this is settled by a trial."""
        try:
            trial = stepper.trial(self.TRIAL) if inspect.isgeneratorfunction(self.plain) else None
        except Abandoned as why:
            self.note_refused(programs_of(self.plain.__code__).abandoned(why))
            return False
        if trial and trial.has_more and trial.stepping > Economy.GAIN * trial.running:
            self.tell(
                f"{self.plain.__qualname__} runs in Python, since handing over each item takes longer than Python "
                "takes to find it. To avoid that, put clew.fast on a function that loops over it or lists it."
            )
            return False
        if trial:
            self.note_cost(trial.stepping + trial.running, trial.running)
        return True

    def _call_generator(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """A generator reads nothing before its first step, so that is when its data is copied in."""
        self.function(*args, **keywords).close()  # wrong arguments raise here
        call, programs = Call((self.function, *args, *keywords.values())), programs_of(self.plain.__code__)
        if self.compiled and not programs.has_any(call, tuple(keywords)):
            try:
                programs.prepare(call, tuple(keywords), True)
            except Refused as refused:
                self.note_refused(refused.obstacles)

        def steps() -> Generator[Any, Any, Any]:
            return (yield from self._call(args, keywords))

        generator = steps()
        generator.__name__, generator.__qualname__ = self.plain.__name__, self.plain.__qualname__  # type: ignore[attr-defined]
        return generator

    def _in_python(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return fallback.call_directly(self.wrapper, self.function, self.plain, args, keywords)

    def new_meter(self) -> Meter:
        return Meter()

    def note_cost(self, seconds: float, running: float) -> None:
        self.economy.note_compiled(seconds, running)
        if self.economy.prefers_python:
            self.tell(
                f"{self.plain.__qualname__} runs in Python while its calls are short, since copying its data for "
                "each takes longer than they do. To avoid that, put clew.fast on the function that makes these calls."
            )

    def note_refused(self, obstacles: list[Obstacle]) -> None:
        name = self.plain.__code__.co_qualname
        if self.compiled:
            raise CompileError(f"{name} can't be compiled:\n{listing(obstacles)}") from None
        if obstacles is not self._refusal:
            self._refusal = obstacles
            self.tell(f"{name} runs in Python, since it can't be compiled:\n{listing(obstacles)}")

    def tell(self, message: str) -> None:
        if message not in self.told:
            self.told.add(message)
            warn(message, InterpretedWarning, whole=True)


@overload
def fast(function: F, /, *, compiled: bool | None = None) -> F: ...
@overload
def fast(*, compiled: bool | None = None) -> Callable[[F], F]: ...
def fast(function: Any = None, /, *, compiled: bool | None = None) -> Any:
    """Compile a plain Python function, so that its calls run as machine code.

    Use it as a decorator, `@clew.fast` or `@clew.fast(compiled=True)`, or call it, as in `clew.fast(solve)(8)`. The
    compiled function returns, raises, prints and changes its arguments as the original does. The functions that it
    calls are compiled with it, and compiling happens at the first call.

    If anything can't be compiled, the function runs in Python, after an `InterpretedWarning` that lists each obstacle.
    It also runs in Python, with a warning, while its calls are too short to repay copying their data.

    Args:
        function: A function or method written in Python.
        compiled: `True` makes a call raise `CompileError` instead of falling back to Python. `False` always runs the
            function in Python.

    Returns:
        A function that takes the same arguments as the original.
    """
    if function is None:
        return functools.partial(fast, compiled=compiled)
    if isinstance(function, staticmethod | classmethod):
        return type(function)(fast(function.__func__, compiled=compiled))
    return Fast(function, compiled).wrapper


def leave_out(*decorators: Any) -> None:
    """Inside compiled code, a function is fast already."""
    rule(list(decorators))(lambda b, function, /, *, compiled=None: function)


leave_out(fast)
rule(fast)(lambda b, *, compiled=None: b.constant(fast))
