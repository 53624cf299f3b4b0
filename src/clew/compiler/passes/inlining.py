"""Copies callees into their callers, from the leaves of the call graph up."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import count

from clew.compiler.ir import Block, Function, Op, Operand
from clew.compiler.lower.routines import STATE
from clew.compiler.runtime.values import DONE

SMALL = 120  # operations. A larger function is inlined only if it has one caller.


def calls_in(function: Function) -> Iterator[Op]:
    return (op for op in function.ops() if op.name == "call" and isinstance(op.detail, Function))


class Inliner:
    def __init__(
        self, functions: Iterable[Function], kept: set[Function], simplify: Callable[[Function], None]
    ) -> None:
        """The kept ones are never inlined. Every cycle of calls must have one."""
        self._callers = Counter(op.detail for function in functions for op in calls_in(function))
        self._kept, self._simplify = kept, simplify
        self._sizes: dict[Function, int] = {}
        self._numbers = count()

    def flatten(self, function: Function) -> None:
        self._inline_into(function)
        self._simplify(function)

    def _inline_into(self, function: Function) -> None:
        if function in self._sizes:
            return
        self._sizes[function] = 0
        for block in function.blocks():
            index = 0
            while index < len(block.ops):
                op = block.ops[index]
                if op.name == "call" and isinstance(op.detail, Function) and self._is_worth_it(op.detail):
                    block, index = self._splice(block, index), 0
                else:
                    index += 1
        self._sizes[function] = sum(op.name not in ("copy", "jump") for op in function.ops())

    def _is_worth_it(self, callee: Function) -> bool:
        if callee in self._kept:
            return False
        self._inline_into(callee)
        return self._callers[callee] == 1 or self._sizes[callee] <= SMALL

    def _splice(self, block: Block, index: int) -> Block:
        """Returns the block with the operations after the call."""
        call, suffix = block.ops[index], f"'{next(self._numbers)}"
        callee: Function = call.detail
        after = Block(block.ops[index + 1 :] or [Op("jump", exits=call.exits[:1])], block.handler)
        copies = {it: Block() for it in callee.blocks()}

        def renamed(operand: Operand) -> Operand:
            return operand + suffix if isinstance(operand, str) and operand != STATE else operand

        block.ops[index:] = [
            Op("copy", (name + suffix,), (arg,)) for name, arg in zip(callee.parameters, call.args, strict=True)
        ]
        block.ops.append(Op("jump", exits=(copies[callee.entry],)))
        for original, copy in copies.items():
            copy.handler = copies[original.handler] if original.handler else block.handler
            outer = () if original.handler else call.lines  # an exception that is caught inside never passes the caller
            for op in original.ops:
                args = tuple(map(renamed, op.args))
                if op.name != "return":
                    targets, exits = tuple(it + suffix for it in op.targets), tuple(copies[it] for it in op.exits)
                    copy.ops.append(Op(op.name, targets, args, op.detail, exits, outer + op.lines))
                elif call.exits and args == (DONE,):
                    copy.ops.append(Op("jump", exits=call.exits[1:]))
                else:
                    copy.ops += [Op("copy", call.targets, args), Op("jump", exits=(after,))]
        return after
