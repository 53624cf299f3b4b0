"""Python's frame with operands in place of values: it follows the stack along every path, and writes the blocks."""

from collections import defaultdict
from collections.abc import Sequence
from inspect import CO_VARARGS, CO_VARKEYWORDS
from itertools import count
from types import CodeType
from typing import Any, NamedTuple

from clew.compiler.ir import Block, Constant, Line, Op, Operand
from clew.compiler.read.bytecode import Instruction, Run
from clew.compiler.read.syntax import UNBOUND

NONE = Constant(None)
NO_VALUE = Constant(UNBOUND)
NULL = Constant(None)  # stands beside a callable that is not a method; known by its identity
FILLER = Constant(None)  # in a slot that is only ever popped


class Edge(NamedTuple):
    """A way into a run. Its block is unfinished, so there is still room for the copies that a merge needs."""

    block: Block
    stack: list[Operand]
    bound: set[str]


class Origin(NamedTuple):
    block: Block
    op: Op
    stores: int  # how many assignments to variables had been read by then


class Frame:
    run: Run

    def __init__(self, code: CodeType, instructions: list[Instruction]) -> None:
        self.code = code
        self.instructions = instructions
        cells = [name for name in code.co_cellvars if name not in code.co_varnames]
        # The variable of an inlined comprehension can share its name with a free variable.
        own = [f"{name}.local" if name in code.co_freevars else name for name in (*code.co_varnames, *cells)]
        self.variables = (*own, *code.co_freevars)
        starred = bool(code.co_flags & CO_VARARGS) + bool(code.co_flags & CO_VARKEYWORDS)
        arguments = code.co_argcount + code.co_kwonlyargcount + starred
        self.parameters = (*own[:arguments], *code.co_freevars)
        self.deleted = self._variables_of("DELETE_FAST", "LOAD_FAST_AND_CLEAR")
        self.assigned = self._variables_of("STORE_FAST") | self.deleted

        self.stack: list[Operand] = []
        self.bound = set(self.parameters)  # the variables that surely have a value here
        self.keywords: tuple[str, ...] = ()  # of the call that comes next
        self.origins: dict[Operand, Origin] = {}  # of the temporaries that have one use
        self.methods: dict[Operand, str] = {}
        self.additions: dict[Operand, list[Origin]] = defaultdict(list)  # to dicts too long to build at once
        self.hidden: set[Operand] = set()  # the saved values of the variables that a comprehension reuses
        self.stores = 0
        self.lines = (Line(code, code.co_firstlineno),)
        self.entry = self.block = Block()

        self._numbers = count(1)
        self._edges: dict[Run, list[Edge]] = defaultdict(list)
        self._landings: dict[Run, Edge] = {}
        self._loops: dict[Run, Block] = {}

    def _variables_of(self, *opcodes: str) -> set[str]:
        return {self.variables[instruction.arg] for instruction in self.instructions if instruction.name in opcodes}

    # The stack

    def push(self, *values: Operand) -> None:
        self.stack += values

    def pop(self) -> Operand:
        return self.stack.pop()

    def take(self, number: int) -> list[Operand]:
        """Pops several values, and gives the deepest first."""
        start = len(self.stack) - number
        values = self.stack[start:]
        del self.stack[start:]
        return values

    # Operations

    def temporary(self) -> str:
        return f"%{next(self._numbers)}"

    def emit(self, name: str, *args: Operand, detail: Any = None, targets: tuple[str, ...] = ()) -> Op:
        op = Op(name, targets, args, detail, (), self.lines)
        self.block.ops.append(op)
        return op

    def compute(self, name: str, *args: Operand, detail: Any = None) -> str:
        result = self.temporary()
        self.origins[result] = Origin(self.block, self.emit(name, *args, detail=detail, targets=(result,)), self.stores)
        return result

    def call(self, function: Any, *args: Operand) -> str:
        return self.compute("call", Constant(function), *args, detail=())

    def made_by(self, value: Operand) -> Op | None:
        return self.origins[value].op if value in self.origins else None

    def withdraw(self, origin: Origin) -> list[Operand]:
        """Removes an operation, and gives operands that still hold what its arguments held."""
        block, op, stores = origin
        args, copies = list(op.args), []
        if op not in block.ops:
            return args  # Python repeats a short last block in each branch that leads to it
        if stores != self.stores:
            for position, arg in enumerate(args):
                if arg in self.assigned:
                    args[position] = saved = self.temporary()
                    copies.append(Op("copy", (saved,), (arg,), lines=op.lines))
        op.args, at = tuple(args), block.ops.index(op)
        block.ops[at : at + 1] = copies
        return args

    # Variables

    def check(self, name: str) -> None:
        if name not in self.bound:
            self.emit("check", name, detail=name)
            self.bound.add(name)

    def store(self, name: str, value: Operand) -> None:
        if name in self.stack:
            saved = self.compute("copy", name)
            self.stack = [saved if value == name else value for value in self.stack]
        self.emit("copy", value, targets=(name,))
        self.stores += 1
        if value is NO_VALUE or value in self.hidden:
            self.bound.discard(name)
        else:
            self.bound.add(name)

    # Control

    def fork(self, name: str, arg: Operand, targets: tuple[str, ...] = ()) -> tuple[Block, Block]:
        """Ends the block with an operation that has two exits."""
        exits = Block(handler=self.block.handler), Block(handler=self.block.handler)
        self.emit(name, arg, targets=targets).exits = exits
        return exits

    def go(self, run: Run | None, block: Block, stack: list[Operand]) -> None:
        """Leads from the end of an unfinished block to a run."""
        assert run
        if run in self._loops:
            self._jump(block, self._loops[run])  # with the stack as it was, since `enter` left no variable on it
        else:
            self._edges[run].append(Edge(block, stack, self.bound - self.deleted))

    def enter(self, run: Run) -> None:
        """Starts on a run, once all that lead to it have been read."""
        self.run = run
        self.lines = (Line(self.code, run.instructions[0].line),)
        if run in self._landings:
            self.block, stack, self.bound = self._landings[run]
            self.go(run, self.block, [*stack, self.compute("caught")])

        edges = self._edges.pop(run)
        self.bound = set.intersection(*(edge.bound for edge in edges))
        # A loop or a handler sees the stack as it is now, whatever is assigned to its variables meanwhile.
        fixed = len(edges[0].stack) if run.heads_loop else run.handler.depth if run.handler else 0
        self.stack = [
            self._merge(edges, values, position < fixed)
            for position, values in enumerate(zip(*(edge.stack for edge in edges), strict=True))
        ]

        handler = self._landing(run)
        block = edges[0].block
        has_room = block.handler is handler or not (block.ops or block is self.entry)
        if len(edges) > 1 or run.heads_loop or not has_room:
            block = Block()
            for edge in edges:
                self._jump(edge.block, block)
        block.handler = handler
        self.block = block
        if run.heads_loop:
            self._loops[run] = block

    def _merge(self, edges: list[Edge], values: Sequence[Operand], fixed: bool) -> Operand:
        first = values[0]
        if values.count(first) == len(values) and not (fixed and first in self.assigned):
            return first
        merged = self.temporary()
        for edge, value in zip(edges, values, strict=True):
            edge.block.ops.append(Op("copy", (merged,), (value,), lines=self.lines))
        return merged

    def _landing(self, run: Run) -> Block | None:
        """The block where the run's exceptions land. It is left only what all the runs that it covers agree on."""
        if not (run.handler and run.catcher):
            return None
        stack = self.stack[: run.handler.depth] + [FILLER] * run.handler.lasti
        landing = self._landings.setdefault(run.catcher, Edge(Block(), stack, self.bound - self.deleted))
        landing.stack[:] = [old if old == new else FILLER for old, new in zip(landing.stack, stack, strict=True)]
        landing.bound.intersection_update(self.bound)
        return landing.block

    def _jump(self, block: Block, target: Block) -> None:
        block.ops.append(Op("jump", exits=(target,), lines=self.lines))
