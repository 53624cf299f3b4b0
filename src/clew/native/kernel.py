"""A plain function, compiled for the objects that it works on."""

import copy
import ctypes
import pickle
from collections.abc import Callable
from typing import Any

from clew.errors import CompileError
from clew.native import cache, machine
from clew.native.fingerprint import fingerprint
from clew.native.layout import Block, Layout, Scalar
from clew.native.survey import Survey

ENTRY = "clew_entry"
# Stands first in the arguments of the exception that replaces a `raise` statement.
RAISED = "clew: raised"


class _Failure(ctypes.Structure):
    """Numba's record of an exception."""

    _fields_ = (
        ("pickled", ctypes.c_void_p),
        ("size", ctypes.c_int32),
        ("digest", ctypes.c_void_p),
        ("unpack", ctypes.c_void_p),
        ("is_dynamic", ctypes.c_int32),
    )


_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
_loaded: dict[str, tuple[machine.Loaded, dict[str, Any]]] = {}
_refused: dict[Any, str] = {}


class Kernel:
    """`function(*objects)` as machine code that runs without the GIL. It must return an integer from 0 up.

    Arrays are shared with the objects. Scalars are copied in before each call, and back after it.
    Raises CompileError.
    """

    def __init__(self, function: Callable[..., int], *objects: object, bounds_check: bool = False) -> None:
        survey = Survey(function, objects)
        self._code, notes = _machine_code(survey, bounds_check)
        self._exceptions = {"builtins.AssertionError": AssertionError, **survey.exceptions}
        self._layouts = []
        for owner, state, assigned in zip(objects, survey.states, notes["assigned"], strict=True):
            fields = state.fields() | {name: Scalar(dtype) for name, dtype in assigned.items()}
            self._layouts.append((Layout(fields), list(assigned)))
            for name in (it for it, dtype in assigned.items() if dtype == "uint64" and getattr(owner, it) < 0):
                raise CompileError(f"self.{name} holds both negative and uint64 values.\nTo make it fast, use int64.")
        self._call = _SIGNATURE(self._code.address)
        self._bind(objects)

    def on(self, *objects: object) -> "Kernel":
        """The same code on other objects, which must be copies of the first. This costs far less than a survey."""
        twin = copy.copy(self)
        twin._bind(objects)
        return twin

    def _bind(self, objects: tuple[object, ...]) -> None:
        self._blocks = [Block(owner, *layout) for owner, layout in zip(objects, self._layouts, strict=True)]
        self._addresses = (ctypes.c_void_p * len(objects))(*(block.address for block in self._blocks))
        self._failure = ctypes.POINTER(_Failure)()
        self._failure_address = ctypes.addressof(self._failure)

    def __call__(self) -> int:
        for block in self._blocks:
            block.store()
        answer: int = self._call(self._addresses, self._failure_address)
        for block in self._blocks:
            block.load()
        if answer < 0:
            raise self._exception()
        return answer

    def _exception(self) -> BaseException:
        if not self._failure:
            return RuntimeError("compiled code failed")
        failure = self._failure.contents
        kind, arguments, _ = pickle.loads(ctypes.string_at(failure.pickled, failure.size))
        if failure.is_dynamic or not arguments:
            arguments = ()
        if arguments[:1] == (RAISED,):
            kind, arguments = self._exceptions.get(arguments[1], RuntimeError), arguments[2:]
        error: BaseException = kind.__new__(kind, *arguments)
        return error


def _machine_code(survey: Survey, bounds_check: bool) -> tuple[machine.Loaded, dict[str, Any]]:
    key = fingerprint(survey.entry, survey.states, bounds_check)
    # A refusal names lines, which the key leaves out.
    placed_key = (key, *((it.code.co_filename, it.code) for it in survey.functions.values()))
    with machine.LOCK:
        if placed_key in _refused:
            raise CompileError(_refused[placed_key])
        if key not in _loaded:
            try:
                entry = cache.load(key) or _compile(key, survey, bounds_check)
            except CompileError as error:
                _refused[placed_key] = str(error)
                raise
            if entry.notes["needs_runtime"]:
                from clew.native.compiler.build import load_runtime

                load_runtime()
            _loaded[key] = machine.Loaded(entry.code, ENTRY), entry.notes
        return _loaded[key]


def _compile(key: str, survey: Survey, bounds_check: bool) -> cache.Entry:
    from clew.native.compiler.build import build

    entry = build(survey, bounds_check)
    if entry.notes["portable"]:
        cache.save(key, entry)
    return entry
