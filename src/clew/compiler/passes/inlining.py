"""Copies callees into their callers."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import count
from types import FunctionType

from clew.compiler.ir import Block, Function, Op
from clew.compiler.lower.routines import STATE, lower_routine
from clew.compiler.passes import cleaning
from clew.compiler.runtime.primitives import marks
from clew.compiler.runtime.values import DONE

SMALL = 120  # operations. A larger function is inlined only if it has one caller.
_NUMBERS = count()


def calls_in(function: Function) -> Iterator[Op]:
    return (op for op in function.ops() if op.name == "call" and isinstance(op.detail, Function))


def size_of(function: Function) -> int:
    return sum(op.name not in ("copy", "jump") for op in function.ops())


class Inliner:
    """For the program's own functions."""

    def __init__(self, functions: Iterable[Function], kept: set[Function], small: Mapping[Function, int]) -> None:
        """The kept ones are never inlined. Every cycle of calls must have one. `small` has each one's own SMALL."""
        self._callers = Counter(op.detail for function in functions for op in calls_in(function))
        self._kept, self._small = kept, small
        self._sizes: dict[Function, int] = {}

    def flatten(self, function: Function) -> None:
        if function not in self._sizes:
            _inline(function, self._chosen)
            self._sizes[function] = size_of(function)

    def _chosen(self, callee: object) -> Function | None:
        if not isinstance(callee, Function) or callee in self._kept:
            return None
        if self._callers[callee] == 1:  # its own calls are inlined afterwards, so that their code is copied only once
            return callee
        self.flatten(callee)
        return callee if self._sizes[callee] <= self._small[callee] else None


def inline_routines(function: Function, most: float = math.inf) -> None:
    """Those of the runtime that are marked `inline`, if they have at most so many operations."""

    def chosen(callee: object) -> Function | None:
        found = _flattened(callee) if "inline" in marks(callee) else None
        return found[0] if found and found[1] <= most else None

    _inline(function, chosen)


@cache
def _flattened(routine: FunctionType) -> tuple[Function, int]:
    function = lower_routine(routine)
    inline_routines(function)
    cleaning.forward_copies(function)
    cleaning.tidy(function)
    return function, size_of(function)


def _inline(function: Function, chosen: Callable[[object], Function | None]) -> None:
    blocks = function.blocks()
    for block in blocks:
        for index, op in enumerate(block.ops):
            if op.name == "call" and (callee := chosen(op.detail)):
                blocks += _splice(block, index, callee)
                break


def _splice(block: Block, index: int, callee: Function) -> list[Block]:
    """Returns the new blocks. One has the operations after the call."""
    call, suffix = block.ops[index], f"'{next(_NUMBERS)}"
    after = Block(block.ops[index + 1 :] or [Op("jump", exits=call.exits[:1])], block.handler)
    copies = {block: Block() for block in callee.blocks()}
    block.ops[index:] = [
        Op("copy", (name + suffix,), (arg,)) for name, arg in zip(callee.parameters, call.args, strict=True)
    ]
    block.ops.append(Op("jump", exits=(copies[callee.entry],)))
    for original, copy in copies.items():
        copy.handler = copies[original.handler] if original.handler else block.handler
        outer = () if original.handler else call.lines  # an exception that is caught inside never passes the caller
        for op in original.ops:
            args = tuple([arg + suffix if type(arg) is str and arg != STATE else arg for arg in op.args])
            if op.name != "return":
                targets = op.targets and tuple([target + suffix for target in op.targets])
                exits = op.exits and tuple([copies[block] for block in op.exits])
                copy.ops.append(Op(op.name, targets, args, op.detail, exits, outer + op.lines))
            elif call.exits and args == (DONE,):
                copy.ops.append(Op("jump", exits=call.exits[1:]))
            else:
                copy.ops += [*(Op("copy", (target,), args) for target in call.targets), Op("jump", exits=(after,))]
    return [*copies.values(), after]
