"""Small helpers for writing LLVM IR."""

from typing import Any

import numpy as np
from llvmlite import ir

from clew.problems.edge.codegen.memory import LANES

BYTE, QUAD, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(BYTE, LANES)
POINTER = ir.PointerType()


class Record:
    """Fields by name, at an address held as an integer."""

    def __init__(self, builder: Any, layout: np.dtype[Any], address: Any) -> None:
        self.builder, self.address = builder, address
        self.fields: Any = layout.fields

    def place(self, name: str, extra: Any = 0) -> Any:
        offset = WORD(extra) if isinstance(extra, int) else extra
        start = self.builder.gep(self.builder.inttoptr(self.address, POINTER), [offset], source_etype=BYTE)
        return self.builder.gep(start, [WORD(self.fields[name][1])], source_etype=BYTE)

    def load(self, name: str, kind: Any, extra: Any = 0) -> Any:
        return self.builder.load(self.place(name, extra), typ=kind, align=1)

    def word(self, name: str, index: int = 0) -> Any:
        size = self.fields[name][0].base.itemsize
        value = self.load(name, ir.IntType(8 * size), index * size)
        return self.builder.zext(value, WORD) if size < 8 else value

    def store(self, name: str, value: Any, extra: int = 0) -> None:
        """A word is cut to the field's size."""
        size = self.fields[name][0].base.itemsize
        cut = self.builder.trunc(value, ir.IntType(8 * size)) if value.type == WORD and size < 8 else value
        self.builder.store(cut, self.place(name, extra), align=1)


class Variable:
    """A local that LLVM keeps in a register."""

    def __init__(self, builder: Any, first: Any) -> None:
        self.builder, self.slot = builder, builder.alloca(WORD)
        self.set(first)

    def get(self) -> Any:
        return self.builder.load(self.slot)

    def set(self, value: Any) -> None:
        self.builder.store(value, self.slot)

    def add(self, value: Any) -> None:
        self.set(self.builder.add(self.get(), value))


class Pen:
    """One function of one word, in a module of its own."""

    def __init__(self, name: str) -> None:
        self.module = ir.Module()
        self.function = ir.Function(self.module, ir.FunctionType(WORD, [WORD]), name)
        self.builder = ir.IRBuilder(self.function.append_basic_block())

    def rarely(self, left: Any, comparison: str, right: Any) -> Any:
        return self.builder.if_then(self.builder.icmp_signed(comparison, left, right), likely=False)

    def either(self, condition: Any, chosen: Any, otherwise: Any) -> Any:
        """A conditional move that LLVM must not turn into a branch."""
        value = self.builder.select(condition, chosen, otherwise)
        value.set_metadata("unpredictable", self.module.add_metadata([]))
        return value

    def least(self, first: Any, second: Any) -> Any:
        return self.builder.select(self.builder.icmp_signed("<", first, second), first, second)

    def value_at(self, address: Any, kind: Any = BYTE) -> Any:
        return self.builder.load(self.builder.inttoptr(address, POINTER), typ=kind)

    def vector_function(self, name: str) -> Any:
        known = self.module.globals.get(f"llvm.{name}")
        return known or ir.Function(self.module, ir.FunctionType(VECTOR, [VECTOR, VECTOR]), f"llvm.{name}")

    def splat(self, byte: Any) -> Any:
        first = self.builder.insert_element(VECTOR(None), byte, WORD(0))
        return self.builder.shuffle_vector(first, first, ir.VectorType(QUAD, LANES)(None))
