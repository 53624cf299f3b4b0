"""One round of propagation over all the lanes, as straight-line vector code for this CPU."""

import hashlib
import operator
from collections.abc import Iterable
from functools import cache, reduce
from pathlib import Path
from typing import Any

import llvmlite
from llvmlite import ir

from clew.native import cache as code_cache
from clew.native import machine
from clew.problems.sudoku.shape import Shape

LANES = 16
# After a sweep, the vector that follows the cells holds each lane's verdict: a cell to branch on, or one of these.
FULL, DEAD = 254, 255

NAME = "sweep"
LANE, WORD = ir.IntType(16), ir.IntType(64)
VECTOR = ir.VectorType(LANE, LANES)


class Vector:
    """Writes an instruction for each operator applied to it. A comparison gives all ones where it holds."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder = builder
        self.value = VECTOR([value % 2**16] * LANES) if isinstance(value, int) else value

    def _with(self, instruction: Any, other: "Vector | int") -> "Vector":
        operand = other if isinstance(other, Vector) else Vector(self.builder, other)
        return Vector(self.builder, instruction(self.value, operand.value))

    def _call(self, name: str, *others: Any) -> Any:
        module, full_name = self.builder.module, f"llvm.{name}.v{LANES}i16"
        kind = ir.FunctionType(VECTOR, [VECTOR] * len(others))
        return self.builder.call(module.globals.get(full_name) or ir.Function(module, kind, full_name), others)

    def __and__(self, other: "Vector | int") -> "Vector":
        return self._with(self.builder.and_, other)

    def __or__(self, other: "Vector | int") -> "Vector":
        return self._with(self.builder.or_, other)

    def __add__(self, other: "Vector | int") -> "Vector":
        return self._with(self.builder.add, other)

    def __sub__(self, other: "Vector | int") -> "Vector":
        return self._with(self.builder.sub, other)

    def __lshift__(self, other: int) -> "Vector":
        return self._with(self.builder.shl, other)

    def __invert__(self) -> "Vector":
        return self._with(self.builder.xor, -1)

    def test(self, comparison: str, other: "Vector | int") -> "Vector":
        return self._with(lambda a, b: self.builder.sext(self.builder.icmp_signed(comparison, a, b), VECTOR), other)

    def least(self, other: "Vector") -> "Vector":
        return self._with(lambda a, b: self._call("smin", a, b), other)

    def most(self, other: "Vector") -> "Vector":
        return self._with(lambda a, b: self._call("smax", a, b), other)

    def ones(self) -> "Vector":
        return Vector(self.builder, self._call("ctpop", self.value))

    def lanes(self) -> Any:
        """A word with a bit for each lane that is all ones."""
        signs = self.builder.icmp_signed("<", self.value, VECTOR(None))
        return self.builder.zext(self.builder.bitcast(signs, ir.IntType(LANES)), WORD)


class Cells:
    """The vectors in memory. A `fence` makes LLVM load them again, where it would hold them all and spill."""

    def __init__(self, builder: Any, address: Any) -> None:
        self.builder, self.address = builder, address

    def _place(self, cell: int) -> Any:
        return self.builder.gep(self.address, [WORD(int(cell))], source_etype=VECTOR)

    def __getitem__(self, cell: int) -> Vector:
        return Vector(self.builder, self.builder.load(self._place(cell), typ=VECTOR, align=2))

    def __setitem__(self, cell: int, vector: Vector) -> None:
        self.builder.store(vector.value, self._place(cell), align=2)

    def fence(self) -> None:
        self.builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], side_effect=True)


def _union(vectors: Iterable[Vector]) -> Vector:
    return reduce(operator.or_, vectors)


def _total(vectors: Iterable[Vector]) -> Vector:
    """Summed in pairs, so that no addition waits long for another."""
    terms = list(vectors)
    return terms[0] if len(terms) == 1 else _total(terms[: len(terms) // 2]) + _total(terms[len(terms) // 2 :])


def _narrow_band(cells: Cells, band: Any, all_digits: int) -> Vector:
    """Apply every rule along the lines of one band. Returns the digits that some unit has no place for.

    A segment is where a line crosses a box. A digit is due in a segment if it is settled there, or if the line or
    the box has it nowhere else. It then leaves the rest of both, and if one cell of the segment has it, takes that.
    A settled digit leaves its own segment when the bands that cross this one are narrowed.
    """
    span = range(len(band))
    mates = {
        (line, box): (
            [(line, other_box) for other_box in span if other_box != box],
            [(other_line, box) for other_line in span if other_line != line],
        )
        for line in span
        for box in span
    }
    present, repeated, settled = {}, {}, {}
    for segment in mates:
        first, *rest = masks = [cells[place] for place in band[segment]]
        present[segment], repeats = first, []
        for mask in rest:
            repeats.append(present[segment] & mask)
            present[segment] |= mask
        repeated[segment] = _union(repeats)
        settled[segment] = _union(candidates & (candidates & candidates - 1).test("==", 0) for candidates in masks)
    due = {
        segment: settled[segment]
        | ~(_union(present[mate] for mate in in_line) & _union(present[mate] for mate in in_box))
        for segment, (in_line, in_box) in mates.items()
    }
    homeless = _union(due[mate] & ~present[mate] for mate in mates) & all_digits
    cells.fence()
    for segment, (in_line, in_box) in mates.items():
        banned = _union(due[mate] for mate in in_line) | _union(due[mate] for mate in in_box)
        lonely = due[segment] & ~repeated[segment]
        for cell in band[segment]:
            mask = cells[cell] & ~banned
            hidden = mask & lonely
            cells[cell] = (hidden & ~(hidden - 1)) | (mask & hidden.test("==", 0))
    cells.fence()
    return homeless


def _tightest_cell(cells: Cells, counts: Cells, shape: Shape) -> tuple[Vector, Vector]:
    """As `Propagation.tightest_cell`, or FULL; and the fewest candidates of any cell."""
    fewest = Vector(cells.builder, shape.side)
    for cell in range(shape.cells):
        counts[cell] = count = cells[cell].ones()
        fewest = fewest.least(count)
    cells.fence()
    crowds = [_total(counts[place] for place in unit) for unit in shape.units]
    cells.fence()
    # Keys are signed. The offset wraps those of settled cells round to the top, above the first `best`.
    best, tightest = Vector(cells.builder, 0), Vector(cells.builder, 0)
    for cell, homes in enumerate(shape.homes):
        key = (counts[cell] << 8) + (-(2**15) - 256) - _total(crowds[home] for home in homes)
        tightest = tightest.most(key.test("<", best) & cell)
        best = best.least(key)
    return tightest | best.test("==", 0) & FULL, fewest


def _module(shape: Shape) -> Any:
    """The function returns the lanes whose verdict is final: those that are dead, or that the sweep left alone."""
    module = ir.Module()
    function = ir.Function(module, ir.FunctionType(WORD, [ir.PointerType()]), NAME)
    builder = ir.IRBuilder(function.append_basic_block())
    cells = Cells(builder, function.args[0])
    counts = Cells(builder, builder.gep(function.args[0], [WORD(shape.cells + 1)], source_etype=VECTOR))
    every = range(shape.cells)
    before = _total(cells[cell] for cell in every)  # masks only lose bits, so an equal sum means no change
    homeless = _union([_narrow_band(cells, band, shape.all_digits) for bands in shape.bands for band in bands])
    still = before.test("==", _total(cells[cell] for cell in every))
    tightest, fewest = _tightest_cell(cells, counts, shape)
    dead = homeless.test("!=", 0) | fewest.test("==", 0)
    cells[shape.cells] = (tightest | dead) & DEAD
    builder.ret((still | dead).lanes())
    return module


def vectors_needed(shape: Shape) -> int:
    """The cells, the verdict, and scratch."""
    return 2 * shape.cells + 1


def compiled_sweep(shape: Shape) -> machine.Loaded:
    with machine.LOCK:
        return _compiled(shape, machine.cpu())


@cache
def _compiled(shape: Shape, cpu: object) -> machine.Loaded:
    tools = Path(__file__).read_bytes(), Path(machine.__file__).read_bytes(), llvmlite.__version__, machine.platform()
    tables = [table.tolist() for table in (*shape.bands, shape.units, shape.homes)]
    key = hashlib.sha256(ascii((NAME, shape, tables, tools, cpu)).encode()).hexdigest()
    entry = code_cache.load(key)
    if entry is None:
        entry = code_cache.Entry(machine.emit(machine.parse(str(_module(shape)))), {})
        code_cache.save(key, entry)
    return machine.Loaded(entry.code, NAME)
