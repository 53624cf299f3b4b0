"""Lowers a function of the runtime, where every value is a word and so there is nothing to infer."""

import builtins
import operator
from dataclasses import dataclass
from functools import reduce
from types import FunctionType
from typing import Any, NoReturn

from clew.compiler.ir import Block, Constant, Function, Op, Operand
from clew.compiler.read import syntax
from clew.compiler.read.reader import read
from clew.compiler.runtime import hosted, primitives
from clew.compiler.runtime.primitives import WORD, Field, Instruction, arithmetic, comparison
from clew.compiler.runtime.state import FIELDS, state

STATE = "$state"  # a register that every function has

_ARITHMETIC = {"add": "add", "sub": "sub", "mul": "mul", "floordiv": "sdiv", "mod": "srem"}
_ARITHMETIC |= {"and_": "and", "or_": "or", "xor": "xor", "lshift": "shl", "rshift": "ashr"}
_COMPARISONS = {"eq": "eq", "ne": "ne", "lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge"}
INSTRUCTIONS: dict[Any, Instruction] = {
    **{getattr(operator, name): arithmetic(instruction) for name, instruction in _ARITHMETIC.items()},
    **{getattr(operator, f"i{name.rstrip('_')}"): arithmetic(instruction) for name, instruction in _ARITHMETIC.items()},
    **{getattr(operator, name): comparison(instruction) for name, instruction in _COMPARISONS.items()},
    operator.neg: Instruction("sub i64 0, {0}", fold=operator.neg),
    operator.invert: Instruction("xor i64 {0}, -1", fold=operator.invert),
    operator.not_: Instruction("icmp eq i64 {0}, 0; zext i1 $1 to i64", fold=operator.not_),
    operator.truth: Instruction("icmp ne i64 {0}, 0; zext i1 $1 to i64", fold=operator.truth),
    min: primitives.least,
    max: primitives.most,
}


@dataclass
class _Count:
    """A `for` over a range. Its step is positive unless it is a constant."""

    position: str
    stop: Operand
    step: Operand


def lower_routine(routine: FunctionType) -> Function:
    return _Routine(routine).function


class _Routine:
    def __init__(self, routine: FunctionType) -> None:
        source = read(routine.__code__)
        self.names = vars(builtins) | routine.__globals__
        self.static: dict[str, Any] = {}  # registers whose values are known here, and are no words
        self.lowered = {block: Block() for block in source.blocks()}
        self.temporaries = 0
        for block, lowered in self.lowered.items():
            self.block = lowered
            self.block.handler = block.handler and self.lowered[block.handler]
            for op in block.ops:
                self.translate(op)
        name = f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}"
        self.function = Function(name, source.parameters, self.lowered[source.entry])

    def known(self, operand: Operand) -> Any:
        """A register stands for itself, so text is wrapped."""
        if isinstance(operand, str):
            return self.static.get(operand, operand)
        return _wrapped(operand.value) if isinstance(operand, Constant) else operand

    def emit(self, name: str, detail: Any, *args: Any) -> str:
        self.temporaries += 1
        target = f"${self.temporaries}"
        self.block.ops.append(Op(name, (target,), tuple(map(_word, args)), detail))
        return target

    def store(self, field: Field, *args: Any) -> int:
        self.block.ops.append(Op("store", (), tuple(map(_word, args)), field))
        return 0

    def end(self, name: str, *args: Any, exits: tuple[Block, ...] = ()) -> None:
        self.block.ops.append(Op(name, (), tuple(map(_word, args)), exits=exits))

    def assign(self, target: str, value: Any) -> None:
        if isinstance(value, str | int | Constant):
            self.block.ops.append(Op("copy", (target,), (_word(value),)))
        elif self.static.setdefault(target, value) is not value:
            raise NotImplementedError(f"{target} is no word, so the runtime can't give it a second value")

    def translate(self, op: Op) -> None:
        args, exits = [self.known(operand) for operand in op.args], tuple(self.lowered[block] for block in op.exits)
        match op.name:
            case "copy":
                self.assign(op.targets[0], 0 if args[0] is syntax.UNBOUND or args[0] is None else args[0])
            case "global":
                self.static[op.targets[0]] = _wrapped(self.names[op.detail])
            case "attribute" if args[0] is state:
                is_address = op.detail == "address"
                self.assign(op.targets[0], STATE if is_address else self.emit("load", FIELDS[op.detail], STATE))
            case "attribute" | "method":
                self.static[op.targets[0]] = _wrapped(getattr(args[0], op.detail))
            case "set_attribute":
                self.store(FIELDS[op.detail], STATE, args[1])
            case "tuple":
                self.static[op.targets[0]] = tuple(self.emit("copy", None, arg) for arg in args)
            case "unpack":
                for target, value in zip(op.targets, args[0], strict=True):
                    self.assign(target, value)
            case "call":
                self.assign(op.targets[0], self.call(args[0], args[1:]))
            case "invoke":
                self.assign(op.targets[0], self.call(args[0], args[2:]))
            case "next":
                self.step(args[0], op.targets[0], exits)
            case "caught":
                self.assign(op.targets[0], self.emit("load", FIELDS["error"], STATE))
            case "reraise":
                self.store(FIELDS["error"], STATE, args[0])
                self.end("throw")
            case "jump" | "branch" | "return":
                self.end(op.name, *args, exits=exits)
            case "handling":  # a bare `raise` then fails to compile
                self.static[op.targets[0]] = syntax.UNBOUND
            case "check" | "set_handling":
                pass
            case _:
                raise NotImplementedError(f"the runtime can't use {op.name}: {op.lines}")

    def call(self, callee: Any, args: list[Any]) -> Any:
        if callee is operator.getitem or callee is operator.setitem:
            field, place, *stored = args
            place = place if isinstance(place, tuple) else (place,)
            return self.store(field, *place, *stored) if stored else self.emit("load", field, *place)
        if callee is operator.contains:
            tests = [self.emit("instruction", primitives.same, arg, args[1]) for arg in args[0]]
            return reduce(lambda a, b: self.emit("instruction", primitives.either, a, b), tests)
        if callee is range:
            start, stop, step = (0, *args, 1) if len(args) == 1 else (*args, 1)[:3]
            return _Count(self.emit("copy", None, start), self.emit("copy", None, stop), step)
        if callee is iter:
            return args[0]
        if callee is syntax.catches:
            return 1
        if callee is primitives.hosted_object:
            index = [id(value) for value in hosted.OBJECTS].index(id(args[0]))
            return self.emit("load", WORD, self.emit("load", FIELDS["hosted"], STATE), index)
        if callee is primitives.call_program:
            return self.emit("call", None, *args)
        if callee is primitives.throw:
            self.end("throw")
            self.block = Block()
            return 0
        instruction = callee if isinstance(callee, Instruction) else INSTRUCTIONS.get(callee)
        if instruction is None:
            assert callee.__code__.co_argcount == len(args), callee
            result = self.emit("call", callee, *args)
            if callee.__annotations__["return"] is NoReturn:
                self.end("unreachable")
                self.block = Block()
            return result
        if callee in (min, max):
            return reduce(lambda a, b: self.emit("instruction", instruction, a, b), args)
        return self.emit("instruction", instruction, *args)

    def step(self, count: _Count, target: str, exits: tuple[Block, ...]) -> None:
        self.assign(target, count.position)
        self.assign(count.position, self.emit("instruction", primitives.increase, target, count.step))
        ends = (count.stop, target) if isinstance(count.step, int) and count.step < 0 else (target, count.stop)
        self.end("branch", self.emit("instruction", primitives.less, *ends), exits=exits)


def _wrapped(value: Any) -> Any:
    return Constant(value) if isinstance(value, str) else value


def _word(value: Any) -> Operand:
    if isinstance(value, str | Constant):
        return value
    return 0 if value is None else operator.index(value)
