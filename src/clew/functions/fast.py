"""`clew.fast`"""

import functools
import inspect
from collections.abc import Callable, Generator
from time import perf_counter
from types import FunctionType, MethodType
from typing import Any, TypeVar, overload

from clew.compiler.parts import Call
from clew.compiler.read import classes
from clew.errors import CompileError, InputError, InterpretedWarning, warn
from clew.functions import fallback, native
from clew.functions.programs import Refused, programs_of

F = TypeVar("F", bound=Callable[..., Any])


def plain_function(function: Any) -> FunctionType:
    """The Python function inside a bound method, a cache, or what `fast` returned."""
    inner = classes.unwrapped(function)
    while isinstance(inner, MethodType | classes.CACHED):
        inner = classes.unwrapped(inner.__func__ if isinstance(inner, MethodType) else inner.__wrapped__)
    if not isinstance(inner, FunctionType):
        raise InputError(f"expected a function or a method that is written in Python, not {function!r}")
    return inner


class Economy:
    """Notices when copying a call's data in and out takes longer than Python would take over the call itself."""

    GAIN = 15  # what compiled code is taken to gain
    EVIDENCE = 0.2  # seconds of copying

    def __init__(self, trifle: float) -> None:
        self._trifle = trifle  # a call that loses less than this is let be
        self._lost = self._each = 0.0
        self._calls = 0
        self.prefers_python = False

    def note_compiled(self, seconds: float, running: float) -> None:
        loss = seconds - self.GAIN * running
        self._lost, self._calls = (self._lost + loss, self._calls + 1) if self._lost + loss > 0 else (0.0, 0)
        if self._lost > self.EVIDENCE and self._calls >= 5:
            self._each, self._lost, self._calls = self._lost / self._calls, 0.0, 0
            self.prefers_python = self._each > self._trifle

    def note_python(self, seconds: float) -> None:
        self._lost = max(self._lost + seconds - 2 * self._each, 0.0)
        if self._lost > self.EVIDENCE / 4:
            self._lost, self.prefers_python = 0.0, False


class Fast:
    """Makes each call of a function in compiled code if it can, and in Python if not."""

    TRIFLE = 200e-6

    def __init__(self, function: Any, compiled: bool | None) -> None:
        self.function, self.plain, self.compiled = classes.unwrapped(function), plain_function(function), compiled
        self.economy, self.told = Economy(self.TRIFLE), set[str]()
        call = (
            self._call_generator
            if inspect.isgeneratorfunction(self.plain) and type(self.function) is not classes.CACHED
            else self._call
        )

        def wrapper(*args: Any, **keywords: Any) -> Any:
            return call(args, keywords)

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
            message = str(refused)
        else:
            if type(value) is native.Steps:
                return iter(value)
            if not (self.compiled or meter.compile_seconds):
                self.note_cost(perf_counter() - began, meter.running)
            return value
        self.note_refused(message)
        return self._in_python(args, keywords)

    def _call_generator(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """A generator reads nothing before its first step, so that is when its data is copied in."""
        self.function(*args, **keywords).close()  # wrong arguments raise here
        call, programs = Call((self.function, *args, *keywords.values())), programs_of(self.plain.__code__)
        if self.compiled and not programs.has_any(call, tuple(keywords)):
            try:
                programs.prepare(call, tuple(keywords), True)
            except Refused as refused:
                raise CompileError(str(refused)) from None

        def steps() -> Generator[Any, Any, Any]:
            return (yield from self._call(args, keywords))

        generator = steps()
        generator.__name__, generator.__qualname__ = self.plain.__name__, self.plain.__qualname__  # type: ignore[attr-defined]
        return generator

    def _in_python(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        return fallback.call_directly(self.wrapper, self.function, self.plain, args, keywords)

    def new_meter(self) -> native.Meter:
        return native.Meter()

    def note_cost(self, seconds: float, running: float) -> None:
        self.economy.note_compiled(seconds, running)
        if self.economy.prefers_python:
            self.tell(
                f"{self.plain.__qualname__} runs in Python while its calls are short, since copying its data for "
                "each takes longer than they do. To avoid that, put clew.fast on the function that makes these calls."
            )

    def note_refused(self, message: str) -> None:
        if self.compiled:
            raise CompileError(message) from None
        self.tell(message.replace(" can't be compiled:", " runs in Python, since it can't be compiled:", 1))

    def tell(self, message: str) -> None:
        if message not in self.told:
            self.told.add(message)
            warn(message, InterpretedWarning, whole=True)


@overload
def fast(function: F, /, *, compiled: bool | None = None) -> F: ...
@overload
def fast(*, compiled: bool | None = None) -> Callable[[F], F]: ...
def fast(function: Any = None, /, *, compiled: bool | None = None) -> Any:
    """The same function, run as machine code: it returns, raises, prints and changes its arguments as before.

    Whatever it calls is compiled with it. If something can't be, the function runs in Python, after an
    `InterpretedWarning` that lists each obstacle. With `compiled=True` that is a `CompileError`.
    """
    if function is None:
        return functools.partial(fast, compiled=compiled)
    if isinstance(function, staticmethod | classmethod):
        return type(function)(fast(function.__func__, compiled=compiled))
    return Fast(function, compiled).wrapper
