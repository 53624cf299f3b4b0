"""A plain function, compiled for the objects that it works on."""

import ctypes
import pickle
import struct
from collections.abc import Callable
from typing import Any

from clew.errors import CompileError
from clew.native import cache, machine
from clew.native.fingerprint import fingerprint
from clew.native.layout import ENTRY, RAISED, Block, Layout, Packing, Scalar
from clew.native.survey import Survey

MOST_FAMILIES, MOST_IN_A_FAMILY = 64, 8


class _Failure(ctypes.Structure):
    """Numba's record of an exception."""

    _fields_ = (
        ("pickled", ctypes.c_void_p),
        ("size", ctypes.c_int32),
        ("digest", ctypes.c_void_p),
        ("unpack", ctypes.c_void_p),
        ("is_dynamic", ctypes.c_int32),
    )


_FailurePointer = ctypes.POINTER(_Failure)
_SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)
_loaded: dict[str, tuple[machine.Loaded, dict[str, Any]]] = {}
_refused: dict[Any, str] = {}
_recent: dict[Any, list["Kernel"]] = {}  # by the function and the objects' classes, the latest first


class Kernel:
    """`function(*objects)` as machine code that runs without the GIL. It must return an integer from 0 up.

    It serves copies of the objects too, and keeps no hold on them. Raises CompileError.
    """

    def __init__(self, function: Callable[..., int], objects: tuple[object, ...], bounds_check: bool) -> None:
        survey = Survey(function, objects)
        self._code, notes = _machine_code(survey, bounds_check)
        self.guards = survey.guards
        self.exceptions = {"builtins.AssertionError": AssertionError, **survey.exceptions}
        self.packings = []
        for owner, state, assigned in zip(objects, survey.states, notes["assigned"], strict=True):
            fields = state.fields() | {name: Scalar(dtype) for name, dtype in assigned.items()}
            self.packings.append(Packing(Layout(fields), list(assigned), type(owner)))
            for name in (name for name, dtype in assigned.items() if dtype == "uint64"):
                self.guards.can_hold &= state.fields()[name] == Scalar("uint64")  # or the next may be negative
                if getattr(owner, name) < 0:
                    raise CompileError(
                        f"self.{name} holds both negative and uint64 values.\nTo make it fast, use int64."
                    )
        self.entry = _SIGNATURE(self._code.address)


def kernel_for(function: Callable[..., int], objects: tuple[object, ...], bounds_check: bool = False) -> Kernel:
    """A recent kernel if nothing that it was made from has changed, since a survey takes milliseconds."""
    key = function, bounds_check, machine.cpu(), *map(type, objects)
    family = _recent.get(key, [])
    for kernel in family:
        if kernel.guards.hold(objects):
            return kernel
    kernel = Kernel(function, objects, bounds_check)
    if kernel.guards.can_hold:
        if len(_recent) >= MOST_FAMILIES:
            _recent.clear()
        _recent[key] = [kernel, *family[: MOST_IN_A_FAMILY - 1]]
    return kernel


class Call:
    """A kernel on its objects. Arrays are shared with them. Scalars are copied in before each call, and back after."""

    def __init__(self, kernel: Kernel, objects: tuple[object, ...], is_checked: bool = False) -> None:
        """With `is_checked`, these are the objects that `kernel_for` has just been given."""
        self._kernel = kernel
        pairs = list(zip(objects, kernel.packings, strict=True))
        blocks = [Block(owner, packing, is_checked) if packing.layout.words else None for owner, packing in pairs]
        self._addresses = struct.pack(f"{len(blocks)}P", *[block.address if block else 0 for block in blocks])
        self._blocks = [block for block in blocks if block]
        self._failure = _FailurePointer()
        self._failure_address = ctypes.addressof(self._failure)

    def __call__(self) -> int:
        for block in self._blocks:
            block.store()
        answer: int = self._kernel.entry(self._addresses, self._failure_address)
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
            kind, arguments = self._kernel.exceptions.get(arguments[1], RuntimeError), arguments[2:]
        error: BaseException = kind.__new__(kind, *arguments)
        return error


def _machine_code(survey: Survey, bounds_check: bool) -> tuple[machine.Loaded, dict[str, Any]]:
    key = fingerprint(survey.entry, survey.states, bounds_check)
    # A refusal names lines, which the key leaves out.
    placed_key = (key, *((function.code.co_filename, function.code) for function in survey.functions.values()))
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
