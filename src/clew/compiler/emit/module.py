"""One LLVM module: a program, or part of the runtime.

Every function takes the state's address and some words, and returns a word. One that can raise also returns a flag.
"""

from collections.abc import Iterable
from types import FunctionType
from typing import NamedTuple

from clew.compiler.emit.function import Body, Callee
from clew.compiler.ir import Function, Line
from clew.compiler.runtime import errors
from clew.compiler.runtime.primitives import Field, marks


class Behaviour(NamedTuple):
    """Which of the runtime's functions can raise, and which always do, by name."""

    raising: list[str]
    ending: list[str]


def routine_name(routine: FunctionType) -> str:
    return f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}"


def _attributes(routine: FunctionType) -> str:
    return "cold noinline" if "cold" in marks(routine) else "noinline"


class Module:
    def __init__(self, behaviour: Behaviour, trusts_purity: bool = False) -> None:
        self._raising, self._ending = set(behaviour.raising), set(behaviour.ending)
        self._trusts_purity = trusts_purity
        self._callees: dict[Function | FunctionType, Callee] = {}
        self._waiting: list[tuple[Function, Callee, str, str]] = []
        self._globals: dict[str, None] = {}
        self._texts: dict[str, str] = {}
        self._regions: dict[str, int] = {}
        self.places: dict[tuple[Line, ...], int] = {}  # where exceptions may pass, by number

    def export(self, target: Function) -> None:
        self.callee(target, exported=True)

    def callee(self, target: Function | FunctionType, exported: bool = False) -> Callee:
        if target not in self._callees:
            if isinstance(target, Function):
                name = target.name if exported else f"{target.name}.{len(self._callees)}"
                self._callees[target] = Callee(f'@"{name}"', "", raises=True, returns=True)
                self._waiting.append((target, self._callees[target], "" if exported else "internal", ""))
            else:
                self._declare_routine(target)
        return self._callees[target]

    def define(self, routine: FunctionType, function: Function) -> None:
        """Part of the runtime, for other modules to call."""
        self._waiting.append(
            (function, self._callees.setdefault(routine, self._routine(routine)), "", _attributes(routine))
        )

    def _routine(self, routine: FunctionType) -> Callee:
        name, convention = routine_name(routine), "preserve_mostcc" if "cold" in marks(routine) else ""
        return Callee(f'@"clew.{name}"', convention, name in self._raising, name not in self._ending)

    def _declare_routine(self, routine: FunctionType) -> None:
        callee, attributes = self._callees.setdefault(routine, self._routine(routine)), _attributes(routine)
        # It writes only to new objects and to volatile words, so nothing that the caller has loaded goes stale.
        if "pure" in marks(routine) and self._trusts_purity:
            attributes += " memory(read, inaccessiblemem: readwrite)"
        words = ", ".join(["i64"] * (routine.__code__.co_argcount + 1))
        self.declare(f"{callee.convention} {callee.result} {callee.symbol}({words}) nounwind {attributes}")

    def declare(self, signature: str) -> None:
        self._globals[f"declare {signature}"] = None

    def text(self, text: str) -> str:
        """The address of a C string."""
        if text not in self._texts:
            name = self._texts[text] = f"@text.{len(self._texts)}"
            escaped = "".join(f"\\{byte:02x}" for byte in text.encode("latin-1"))
            self._globals[f'{name} = private constant [{len(text) + 1} x i8] c"{escaped}\\00"'] = None
        return f"ptrtoint (ptr {self._texts[text]} to i64)"

    def region(self, field: Field) -> str:
        if field.region is None:
            return ""
        return f", !tbaa !{3 + 2 * self._regions.setdefault(field.region, len(self._regions))}"

    def place(self, lines: tuple[Line, ...]) -> int:
        return self.places.setdefault(lines, len(self.places))

    def passing(self) -> Callee:
        return self.callee(errors.passing)  # type: ignore[arg-type]

    def __str__(self) -> str:
        bodies = []
        while self._waiting:
            function, callee, linkage, attributes = self._waiting.pop()
            bodies.append(Body(self, function, callee).definition(linkage, attributes))
        return "\n".join([*self._globals, *bodies, *self._metadata()])

    def _metadata(self) -> Iterable[str]:
        yield '!0 = !{!"clew"}'
        yield '!1 = !{!"branch_weights", i32 1, i32 100000}'
        for index in self._regions.values():
            yield f'!{2 + 2 * index} = !{{!"{index}", !0, i64 0}}'
            yield f"!{3 + 2 * index} = !{{!{2 + 2 * index}, !{2 + 2 * index}, i64 0}}"
