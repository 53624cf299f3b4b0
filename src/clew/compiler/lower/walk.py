"""One walk over a procedure: it follows the types of the registers through the blocks, and lowers each operation."""

import heapq
from dataclasses import replace
from functools import lru_cache
from types import CellType
from typing import NamedTuple

from clew.compiler import flow, parts, shapes
from clew.compiler.dialects import Indexing
from clew.compiler.infer.program import Procedure, Program
from clew.compiler.ir import FREE, Block, Constant, Function, Op, Operand
from clew.compiler.lower import generators, mistakes
from clew.compiler.lower.builder import CLOSURE, DEPTH, Builder, Unreachable, Value
from clew.compiler.lower.statements import STATEMENTS
from clew.compiler.obstacles import Unsupported
from clew.compiler.ops import errors, iteration, logic
from clew.compiler.runtime import watching
from clew.compiler.shapes import Type


class _Graph(NamedTuple):
    order: dict[Block, int]
    live: dict[Block, set[str]]
    loop_heads: set[Block]
    doomed: set[Block]  # every way on from one of these ends in a `raise`


@lru_cache(4096)
def _graph(function: Function) -> _Graph:
    blocks = function.blocks()
    order = {block: index for index, block in enumerate(blocks)}
    heads = {target for block in blocks for target in block.successors if order[target] <= order[block]}
    doomed = set[Block]()
    for block in reversed(blocks):
        last = block.ops[-1]
        if last.name == "raise" or (last.exits and doomed.issuperset(last.exits)):
            doomed.add(block)
    return _Graph(order, flow.live_in(blocks), heads, doomed)


class Walk:
    def __init__(self, program: Program, procedure: Procedure) -> None:
        self.b, self.procedure, self.graph = Builder(program, procedure), procedure, _graph(procedure.source)
        self.free = {name: index for index, name in enumerate(procedure.code.code.co_freevars)}
        self.starts: dict[Block, dict[str, Type]] = {}  # the types at the start of each block that is reached
        self.lowered: dict[Block, Block] = {}
        self.waiting: list[tuple[int, Block]] = []
        self.known: dict[str, Value] = {}
        self.pauses: dict[Op, generators.Pause] = {}

    def run(self) -> None:
        procedure, b = self.procedure, self.b
        self.known = {name: Value(name, b.read(slot)) for name, slot in procedure.parameters.items()}
        procedure.body = self.reach(procedure.source.entry)
        while self.waiting:
            self.lower_block(heapq.heappop(self.waiting)[1])
        b.lines, b.block = (), Block()
        procedure.lowered.entry = b.block
        if procedure.frame:
            generators.dispatch(b, list(self.pauses.values()))
        else:
            procedure.lowered.parameters = (
                DEPTH,
                *[CLOSURE] * bool(self.free and procedure.closure),
                *procedure.parameters,
            )
            b.do("jump", exits=(procedure.body,))

    def reach(self, block: Block, narrowed: dict[Operand, Type] | None = None) -> Block:
        """Note that control gets here with the present types."""
        changed, types = block not in self.starts, self.starts.setdefault(block, {})
        for name in self.graph.live[block] & self.known.keys():
            found = narrowed[name] if narrowed and name in narrowed else self.known[name].type
            if not found <= types.setdefault(name, shapes.NOTHING):
                types[name] |= found
                changed = True
        if changed and (self.graph.order[block], block) not in self.waiting:
            heapq.heappush(self.waiting, (self.graph.order[block], block))
        return self.lowered.setdefault(block, Block())

    def lower_block(self, block: Block) -> None:
        b = self.b
        self.known = {name: Value(name, found) for name, found in self.starts[block].items()}
        b.block = self.lowered[block]
        b.block.ops = []
        b.block.handler = self.reach(block.handler) if block.handler else generators.guard(b)
        try:
            if b.program.leaves_raising and block in self.graph.doomed and not self.procedure.is_library:
                b.abandon("it raises an exception that only Python can make")
            for op in block.ops:
                b.place, b.lines = op, () if self.procedure.is_library else op.lines
                if op is block.ops[0] and block in self.graph.loop_heads and b.dialect.polls:
                    b.run(watching.poll)
                self.lower_op(op, block)
                if block.handler and op.targets:
                    self.reach(block.handler)
        except Unreachable:
            b.dead_end()

    def value(self, operand: Operand) -> Value:
        b = self.b
        if isinstance(operand, Constant):
            return b.constant(operand.value)
        assert isinstance(operand, str)
        if operand in self.free and self.procedure.closure:  # loaded at each use, which spares a machine register
            return b.get(b.only(self.procedure.closure, CLOSURE), self.free[operand])
        if operand in self.free:
            contents = b.constant(self.procedure.code.names[operand])
            return b.record(b.site(operand, lambda: parts.builtin_shape(CellType)), {"contents": contents})
        known = self.known[operand]
        self.procedure.uses |= known.type
        from_type = b.value(operand, known.type)
        return known if from_type.word == operand else from_type

    def assign(self, name: str, value: Value) -> None:
        self.b.copy(name, value.word)
        for other, known in self.known.items():
            if known.narrows and known.narrows[0] == name:
                self.known[other] = replace(known, narrows=None)
        narrows = None if value.narrows and value.narrows[0] == name else value.narrows
        self.known[name] = Value(name, value.type, value.constant, value.bit, narrows, value.shifts)

    def lower_op(self, op: Op, block: Block) -> None:
        b, args = self.b, [self.value(operand) for operand in op.args]
        try:
            if op.name in STATEMENTS:
                result = STATEMENTS[op.name](b, op, *args)
                for name, value in zip(op.targets, result if isinstance(result, list) else [result], strict=False):
                    self.assign(name, value)
            else:
                getattr(self, f"_{op.name}")(op, block, *args)
        except Unsupported as error:
            b.note_obstacle(error)
            nothing_known = mistakes.spread_unknown(b, args[1:])
            for name in op.targets:
                self.assign(name, nothing_known)
            if op is block.ops[-1]:
                b.do("unreachable", exits=tuple(map(self.reach, op.exits)))

    def _check(self, op: Op, _: Block, value: Value) -> None:
        name = op.args[0]
        assert isinstance(name, str)
        self.known[name] = replace(self.known[name], type=errors.bound_local(self.b, value, op.detail).type)

    def _jump(self, op: Op, _: Block) -> None:
        self.b.do("jump", exits=(self.reach(op.exits[0]),))

    def _branch(self, op: Op, _: Block, value: Value) -> None:
        bit = logic.truth(self.b, value)
        name, *types = value.narrows or logic.narrowing(value)
        exits = [
            self.reach(block, {name: found})
            for block, found, outcome in zip(op.exits, types, (1, 0), strict=True)
            if found and (bit == outcome or not isinstance(bit, int))
        ]
        if not exits:
            raise Unreachable
        if len(exits) == 1:
            self.b.do("jump", exits=tuple(exits))
            return
        is_checked = self.b.dialect.indexing is Indexing.CHECKED and not self.procedure.is_library
        tells_nothing = types[0] == types[1] or types[0] | types[1] <= shapes.BOOL
        self.b.do("branch", bit, detail=FREE if is_checked and tells_nothing else None, exits=tuple(exits))

    def _next(self, op: Op, _: Block, iterator: Value) -> None:
        item = iteration.advance(self.b, iterator, self.reach(op.exits[1]))
        self.assign(op.targets[0], item)
        self._jump(op, _)

    def _return(self, op: Op, _: Block, value: Value) -> None:
        if self.procedure.frame:
            generators.finish(self.b, value)
        else:
            self.b.program.widen(self.procedure.result, value.type)
            self.b.do("return", value.word)

    def _start(self, op: Op, _: Block) -> None:
        """What comes before only makes cells, which may as well wait for the first step."""

    def _yield(self, op: Op, block: Block, value: Value) -> None:
        live = sorted(flow.live_after(op, block, self.graph.live) & self.known.keys())
        number = self.pauses[op].number if op in self.pauses else len(self.pauses) + 1
        self.pauses[op] = generators.pause(self.b, value, number, live, block.handler is not None)
        self.known = {name: Value(name, self.known[name].type) for name in live}


def walk(program: Program, procedure: Procedure) -> None:
    Walk(program, procedure).run()
