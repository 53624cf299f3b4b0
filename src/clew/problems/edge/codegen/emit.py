"""Writes the search loop as LLVM IR."""

from typing import Any

import numpy as np
from llvmlite import ir

from clew.problems.edge.codegen.memory import BANK, CANDIDATE, LANES, MORE, REGISTERS, UNFILTERED, Shape

SYMBOL = "search"
OUT_OF_BUDGET, LEAF_LIMIT, FINISHED = range(3)

BYTE, QUAD, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(BYTE, LANES)
POINTER = ir.PointerType()
MOST_SHUFFLED_BANKS = 16  # a byte can name the bytes of no more


def search_module(shape: Shape, has_shuffle: bool) -> Any:
    """`search(registers)` goes on from where the registers say, and returns why it stopped."""
    return _Emitter(shape, has_shuffle and shape.banks <= MOST_SHUFFLED_BANKS).module


class _Record:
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
        self.builder.store(value, self.place(name, extra), align=1)


class _Variable:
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


class _Emitter:
    def __init__(self, shape: Shape, shuffles: bool) -> None:
        self.shape, self.shuffles = shape, shuffles
        self.module = ir.Module()
        function = ir.Function(self.module, ir.FunctionType(WORD, [WORD]), SYMBOL)
        b = self.builder = ir.IRBuilder(function.append_basic_block())
        self.top, self.done = function.append_basic_block("top"), function.append_basic_block("done")
        self.registers = _Record(b, REGISTERS, function.args[0])
        self.saved = {name: _Variable(b, self.registers.word(name)) for name in ("level", "back", "budget", "listed")}
        self.level, self.back, self.budget, self.listed = self.saved.values()
        start = self.level_at(self.level.get())
        self.chunk, self.mask = _Variable(b, start.word("chunk")), _Variable(b, start.word("mask"))
        self.watch = _Variable(b, self.next_watch())
        self.reason = _Variable(b, WORD(OUT_OF_BUDGET))
        self.sides = self.registers.word("sides")
        b.branch(self.top)
        b.position_at_end(self.top)
        self.loop()
        b.position_at_end(self.done)
        self.save()

    def level_at(self, address: Any) -> _Record:
        return _Record(self.builder, self.shape.level, address)

    def chunk_at(self, address: Any) -> _Record:
        return _Record(self.builder, self.shape.chunk, address)

    def rarely(self, left: Any, comparison: str, right: Any) -> Any:
        return self.builder.if_then(self.builder.icmp_signed(comparison, left, right), likely=False)

    def either(self, condition: Any, chosen: Any, otherwise: Any) -> Any:
        """A conditional move that LLVM must not turn into a branch."""
        value = self.builder.select(condition, chosen, otherwise)
        value.set_metadata("unpredictable", self.module.add_metadata([]))
        return value

    def leave(self, reason: int) -> None:
        self.reason.set(WORD(reason))
        self.builder.branch(self.done)

    def loop(self) -> None:
        """Place one tile a turn.

        Invariant: `mask` has the lanes of `chunk` that `level` has yet to try, and `back` is the nearest level
        above with any. Levels above hold their tiles, and each level's `free` is the set before its own.
        """
        b = self.builder
        with self.rarely(b.and_(self.mask.get(), WORD(MORE - 1)), "==", WORD(0)):
            self.refill()
        with self.rarely(self.budget.get(), "==", WORD(0)):
            b.branch(self.done)
        self.budget.add(WORD(-1))

        level, chunk, mask = self.level_at(self.level.get()), self.chunk_at(self.chunk.get()), self.mask.get()
        lane = b.cttz(mask, ir.IntType(1)(1))
        place = b.ptrtoint(chunk.place("candidates", b.mul(lane, WORD(CANDIDATE.itemsize))), WORD)
        candidate = _Record(b, CANDIDATE, place)
        child_chunk = self.chunk_at(b.add(level.word("child_base"), candidate.word("lead")))
        free = self.without(level, chunk, lane, candidate)

        rest = b.and_(mask, b.sub(mask, WORD(1)))
        level.store("chunk", chunk.address)
        level.store("mask", rest)
        level.store("lane", b.trunc(lane, QUAD))
        level.store("sides", self.value_at(b.add(self.sides, b.mul(candidate.word("code"), WORD(4))), QUAD))
        level.store("back", self.back.get())
        self.back.set(self.either(b.icmp_unsigned("!=", rest, WORD(0)), level.address, self.back.get()))

        child = self.level_at(b.add(level.address, WORD(self.shape.level.itemsize)))
        for index, bank in enumerate(free):
            child.store("free", bank, index * LANES)
        child.store("child_base", self.child_base(child))
        self.listed.add(child_chunk.word("length"))
        self.descend_or_retreat(child, child_chunk, self.filter(child, child_chunk, free))
        with self.rarely(child.address, ">=", self.watch.get()):
            self.note_depth(child)
        b.branch(self.top)

    def child_base(self, level: _Record) -> Any:
        base = level.word("child_table")
        for slot in range(self.shape.looked_up):
            colour = self.builder.zext(self.value_at(level.word("child_colours", slot)), WORD)
            base = self.builder.add(base, self.builder.mul(colour, level.word("child_strides", slot)))
        return base

    def value_at(self, address: Any, kind: Any = BYTE) -> Any:
        return self.builder.load(self.builder.inttoptr(address, POINTER), typ=kind)

    def free_banks(self, level: _Record) -> list[Any]:
        return [level.load("free", VECTOR, bank * LANES) for bank in range(self.shape.banks)]

    def without(self, level: _Record, chunk: _Record, lane: Any, candidate: _Record) -> list[Any]:
        """The level's free pieces, less this candidate's."""
        b = self.builder
        byte, bit = (self.splat(chunk.load(name, BYTE, lane)) for name in ("byte", "bit"))
        banks = []
        for index, bank in enumerate(self.free_banks(level)):
            here = b.icmp_unsigned("==", byte, VECTOR([(index * LANES + i) % 256 for i in range(LANES)]))
            change = b.select(here, bit, VECTOR(None))
            if self.shape.banks > MOST_SHUFFLED_BANKS:
                in_bank = b.icmp_unsigned("==", b.udiv(candidate.word("code"), WORD(4 * BANK)), WORD(index))
                change = b.select(in_bank, change, VECTOR(None))
            banks.append(b.xor(bank, change))
        return banks

    def descend_or_retreat(self, level: _Record, chunk: _Record, mask: Any) -> None:
        back = self.level_at(self.back.get())
        alive = self.builder.icmp_unsigned("!=", mask, WORD(0))
        self.chunk.set(self.either(alive, chunk.address, back.word("chunk")))
        self.mask.set(self.either(alive, mask, back.word("mask")))
        self.level.set(self.either(alive, level.address, back.address))
        self.back.set(self.either(alive, back.address, back.word("back")))

    def filter(self, level: _Record, chunk: _Record, free: Any) -> Any:
        """The mask of the chunk's candidates that are free and that match the tested neighbours."""
        b = self.builder
        held = self.shuffled_bytes(chunk, free) if self.shuffles else self.gathered_bytes(level, chunk)
        fits = b.icmp_unsigned("!=", b.and_(held, chunk.load("bit", VECTOR)), VECTOR(None))
        for plane in range(self.shape.tested):
            wanted = self.splat(self.value_at(level.word("tested_colours", plane)))
            fits = b.and_(fits, b.icmp_unsigned("==", chunk.load("tested", VECTOR, plane * LANES), wanted))
        mask = b.zext(b.bitcast(fits, ir.IntType(LANES)), WORD)
        return b.or_(mask, chunk.word("more")) if self.shape.chained else mask

    def shuffled_bytes(self, chunk: _Record, free: Any) -> Any:
        """Each lane's byte of the bit set. A shuffle gives 0 where the top bit of its control byte is set."""
        b = self.builder
        shuffle, saturated = (self.vector_function(it) for it in ("x86.ssse3.pshuf.b.128", "uadd.sat.v16i8"))
        wanted, found = chunk.load("byte", VECTOR), VECTOR(None)
        for index, bank in enumerate(free):
            control = b.sub(wanted, self.splat(BYTE(index * LANES)))
            if not (index == len(free) - 1 and index * LANES <= 0x80):  # else the sign alone will do
                control = b.call(saturated, [control, self.splat(BYTE(0x80 - LANES))])
            found = b.or_(found, b.call(shuffle, [bank, control]))
        return found

    def gathered_bytes(self, level: _Record, chunk: _Record) -> Any:
        """The same, a lane at a time, for any CPU and any number of pieces."""
        b = self.builder
        found = VECTOR(None)
        for lane in range(LANES):
            candidate = _Record(b, CANDIDATE, b.ptrtoint(chunk.place("candidates", lane * CANDIDATE.itemsize), WORD))
            byte = level.load("free", BYTE, b.udiv(candidate.word("code"), WORD(4 * 8)))
            found = b.insert_element(found, byte, WORD(lane))
        return found

    def vector_function(self, name: str) -> Any:
        known = self.module.globals.get(f"llvm.{name}")
        return known or ir.Function(self.module, ir.FunctionType(VECTOR, [VECTOR, VECTOR]), f"llvm.{name}")

    def splat(self, byte: Any) -> Any:
        first = self.builder.insert_element(VECTOR(None), byte, WORD(0))
        return self.builder.shuffle_vector(first, first, _lanes([0] * LANES))

    def refill(self) -> None:
        """No lane is ready: the search is over, or its list goes on, or Python set this level up."""
        b = self.builder
        mask, level = self.mask.get(), self.level_at(self.level.get())
        with self.rarely(mask, "==", WORD(0)):
            self.leave(FINISHED)
        unfiltered = b.lshr(mask, WORD(UNFILTERED))
        goes_on = b.icmp_unsigned("==", unfiltered, WORD(0))
        chunk = self.chunk_at(b.select(goes_on, self.chunk_at(self.chunk.get()).word("next"), self.chunk.get()))
        lanes = b.select(goes_on, WORD(-1), unfiltered)
        self.descend_or_retreat(level, chunk, b.and_(lanes, self.filter(level, chunk, self.free_banks(level))))
        b.branch(self.top)

    def next_watch(self) -> Any:
        """The shallowest level that is a new record or a full board."""
        beyond = self.builder.add(self.registers.word("deepest"), WORD(self.shape.level.itemsize))
        last = self.registers.word("last")
        return self.builder.select(self.builder.icmp_signed("<", beyond, last), beyond, last)

    def note_depth(self, reached: _Record) -> None:
        b, registers = self.builder, self.registers
        with self.rarely(reached.address, ">", registers.word("deepest")):
            registers.store("deepest", reached.address)
            self.watch.set(self.next_watch())
            self.copy_path(reached.address)
        with self.rarely(reached.address, "==", registers.word("last")):
            leaves = b.add(registers.word("leaves"), WORD(1))
            registers.store("leaves", leaves)
            with self.rarely(leaves, ">=", registers.word("leaf_limit")):
                self.leave(LEAF_LIMIT)

    def copy_path(self, end: Any) -> None:
        b = self.builder
        first, before = self.registers.word("first"), b.block
        body, after = b.append_basic_block("copy"), b.append_basic_block("copied")
        b.branch(body)
        b.position_at_end(body)
        level = self.level_at(b.phi(WORD))
        level.store("best_option", b.add(self.chunk_at(level.word("chunk")).word("first_option"), level.word("lane")))
        following = b.add(level.address, WORD(self.shape.level.itemsize))
        level.address.add_incoming(first, before)
        level.address.add_incoming(following, body)
        b.cbranch(b.icmp_signed("<", following, end), body, after)
        b.position_at_end(after)

    def save(self) -> None:
        level = self.level_at(self.level.get())
        level.store("chunk", self.chunk.get())
        level.store("mask", self.mask.get())
        for name, variable in self.saved.items():
            self.registers.store(name, variable.get())
        self.builder.ret(self.reason.get())


def _lanes(indices: Any) -> Any:
    return ir.Constant(ir.VectorType(ir.IntType(32), LANES), list(indices))
