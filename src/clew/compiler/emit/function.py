"""The LLVM text of one function."""

import re
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from clew.compiler import flow
from clew.compiler.ir import Block, Constant, Function, Op, Operand
from clew.compiler.lower.routines import STATE
from clew.compiler.runtime.values import DONE

if TYPE_CHECKING:
    from clew.compiler.emit.module import Module

FLAGGED = "{i64, i1}"


class Callee(NamedTuple):
    symbol: str
    convention: str
    raises: bool
    returns: bool

    @property
    def result(self) -> str:
        return FLAGGED if self.raises else "i64"


class Body:
    """A register that is assigned once, before every use, is a value of LLVM's. Any other gets a stack slot."""

    def __init__(self, module: "Module", function: Function, callee: Callee) -> None:
        self.module, self.function, self.callee = module, function, callee
        self.blocks = function.blocks()
        self.labels = {block: f"b{index}" for index, block in enumerate(self.blocks)}
        self.slots = {name: f"%r{index}" for index, name in enumerate(_needing_slots(function, self.blocks))}
        self.values = {STATE: "%state"}
        self.conditions: dict[str, str] = {}  # the i1 that a word was widened from
        self.landings: dict[Block | None, list[str]] = {}  # for each handler, the places that lead to it
        self.text: list[str] = []
        self.count = 0
        self.label = "entry"

    def definition(self, linkage: str, attributes: str) -> str:
        self.text += [f"{slot} = alloca i64" for slot in self.slots.values()]
        for index, name in enumerate(self.function.parameters):
            self.assign(name, f"%p{index}")
        self.text.append("br label %b0")
        for block in self.blocks:
            self.block = block
            self.begin(self.labels[self.block])
            for op in self.block.ops:
                getattr(self, f"_{op.name}")(op, *map(self.word, op.args))
        self.end_exceptions()
        words = "".join(f", i64 %p{index}" for index in range(len(self.function.parameters)))
        head = f"{linkage} {self.callee.convention} {self.callee.result} {self.callee.symbol}(i64 %state{words})"
        return "\n".join([f"define {head} nounwind {attributes} {{", "entry:", *self.text, "}"])

    def begin(self, label: str) -> None:
        self.label = label
        self.text.append(f"{label}:")

    def value(self, instruction: str) -> str:
        self.count += 1
        self.text.append(f"%v{self.count} = {instruction}")
        return f"%v{self.count}"

    def word(self, operand: Operand) -> str:
        if isinstance(operand, int):
            return str((operand + 2**63) % 2**64 - 2**63)
        if isinstance(operand, Constant):
            return self.module.text(operand.value)
        return self.value(f"load i64, ptr {self.slots[operand]}") if operand in self.slots else self.values[operand]

    def assign(self, name: str, value: str) -> None:
        if name in self.slots:
            self.text.append(f"store i64 {value}, ptr {self.slots[name]}")
        else:
            self.values[name] = value

    def _copy(self, op: Op, value: str) -> None:
        self.assign(op.targets[0], value)

    def _instruction(self, op: Op, *args: str) -> None:
        if op.detail.declares:
            self.module.declare(op.detail.declares)
        results: list[str] = []
        for line, has_value in _lines(op.detail.text, len(args)):
            text = line.format(*args, *results)
            if has_value:
                results.append(self.value(text))
            else:
                self.text.append(text)
        if text.startswith("zext i1 "):
            self.conditions[results[-1]] = text.split()[2]
        self.assign(op.targets[0], results[-1] if has_value else "0")

    def address(self, op: Op, base: str, *index: str) -> str:
        pointer = self.value(f"inttoptr i64 {base} to ptr")
        if op.detail.offset:
            pointer = self.value(f"getelementptr i8, ptr {pointer}, i64 {op.detail.offset}")
        return self.value(f"getelementptr i{op.detail.bits}, ptr {pointer}, i64 {index[0]}") if index else pointer

    def _load(self, op: Op, *place: str) -> None:
        field = op.detail
        volatile, pointer = "volatile " * field.volatile, self.address(op, *place)
        value = self.value(f"load {volatile}i{field.bits}, ptr {pointer}, align 1{self.module.region(field)}")
        self.assign(op.targets[0], value if field.bits == 64 else self.value(f"zext i{field.bits} {value} to i64"))

    def _store(self, op: Op, *args: str) -> None:
        field = op.detail
        volatile, pointer = "volatile " * field.volatile, self.address(op, *args[:-1])
        value = args[-1] if field.bits == 64 else self.value(f"trunc i64 {args[-1]} to i{field.bits}")
        self.text.append(f"store {volatile}i{field.bits} {value}, ptr {pointer}, align 1{self.module.region(field)}")

    def _call(self, op: Op, *args: str) -> None:
        if op.detail is None:
            callee, args = Callee(self.value(f"inttoptr i64 {args[0]} to ptr"), "", True, True), args[1:]
        else:
            callee = self.module.callee(op.detail)
        words = "".join(f", i64 {arg}" for arg in args)
        result = self.value(f"call {callee.convention} {callee.result} {callee.symbol}(i64 %state{words})")
        if callee.raises:
            raised = self.value(f"extractvalue {FLAGGED} {result}, 1") if callee.returns else "true"
            result = self.value(f"extractvalue {FLAGGED} {result}, 0")
            self.text.append(f"br i1 {raised}, label %{self.landing(op)}, label %c{self.count}, !prof !1")
            self.begin(f"c{self.count}")
        if op.targets:
            self.assign(op.targets[0], result)
        if op.exits:
            got, done = (self.labels[block] for block in op.exits)
            self.text.append(f"br i1 {self.value(f'icmp ne i64 {result}, {DONE}')}, label %{got}, label %{done}")

    def _jump(self, op: Op) -> None:
        self.text.append(f"br label %{self.labels[op.exits[0]]}")

    def _branch(self, op: Op, value: str) -> None:
        condition = self.conditions.get(value) or self.value(f"icmp ne i64 {value}, 0")
        self.text.append(f"br i1 {condition}, label %{self.labels[op.exits[0]]}, label %{self.labels[op.exits[1]]}")

    def _switch(self, op: Op, value: str) -> None:
        cases = " ".join(
            f"i64 {case}, label %{self.labels[block]}" for case, block in zip(op.detail, op.exits, strict=False)
        )
        self.text.append(f"switch i64 {value}, label %{self.labels[op.exits[-1]]} [{cases}]")

    def _return(self, op: Op, value: str) -> None:
        if self.callee.raises:
            value = self.value(f"insertvalue {FLAGGED} zeroinitializer, i64 {value}, 0")
        self.text.append(f"ret {self.callee.result} {value}")

    def _throw(self, op: Op) -> None:
        self.text.append(f"br label %{self.landing(op)}")

    def _unreachable(self, op: Op) -> None:
        self.text.append("unreachable")

    def handler_label(self, handler: Block | None) -> str:
        return self.labels[handler] if handler else "raised"

    def landing(self, op: Op) -> str:
        """Where an exception goes from here. If this is the user's code, it first notes the place."""
        if not op.lines:
            return self.handler_label(self.block.handler)
        self.landings.setdefault(self.block.handler, []).append(f"[{self.module.place(op.lines)}, %{self.label}]")
        return f"{self.handler_label(self.block.handler)}.note"

    def end_exceptions(self) -> None:
        for handler, sources in self.landings.items():
            self.begin(f"{self.handler_label(handler)}.note")
            passing, place = self.module.passing(), self.value(f"phi i64 {', '.join(sources)}")
            self.value(f"call {passing.convention} {passing.result} {passing.symbol}(i64 %state, i64 {place})")
            self.text.append(f"br label %{self.handler_label(handler)}")
        self.begin("raised")
        self.text.append(f"ret {FLAGGED} {{i64 0, i1 true}}" if self.callee.raises else "unreachable")


@cache
def _lines(text: str, count: int) -> list[tuple[str, bool]]:
    """An instruction's lines as formats, over its arguments and then the values of earlier lines."""
    lines = re.sub(r"\$(\d)", lambda match: f"{{{int(match[1]) + count - 1}}}", text).split("; ")
    return [(line, not line.startswith(("call void", "store"))) for line in lines]


def _needing_slots(function: Function, blocks: list[Block]) -> list[str]:
    assignments = Counter(function.parameters)
    assignments.update(target for block in blocks for op in block.ops for target in op.targets)
    needing = {name: None for name, count in assignments.items() if count > 1}
    dominators, home = flow.dominators(blocks), dict.fromkeys((STATE, *function.parameters), 1)
    for index, block in enumerate(blocks):
        for op in block.ops:
            for name in op.args:
                if isinstance(name, str) and not home.get(name, 0) & dominators[block]:
                    needing[name] = None
            for target in op.targets:
                home[target] = 1 << index
    return list(needing)
