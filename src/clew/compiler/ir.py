"""The intermediate form that every stage shares: blocks of operations on named registers.

A register may be assigned many times; LLVM builds SSA later. `read` writes operations on Python values,
and `lower` rewrites them as operations on machine words. `print(function)` shows either.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from types import CodeType
from typing import Any, NamedTuple


@dataclass(frozen=True, slots=True, eq=False)
class Constant:
    value: Any

    def __str__(self) -> str:
        return _show(self.value)


# A register, a machine word, or a value that is known when compiling.
Operand = str | int | Constant


# The detail of a branch whose ways are both safe to run, whatever its condition: it guards no index and no type.
FREE = "free"


class Line(NamedTuple):
    code: CodeType
    number: int


@dataclass(slots=True, eq=False)
class Op:
    """`targets = name[detail] args`. The last operation of a block, and no other, may have exits."""

    name: str
    targets: tuple[str, ...] = ()
    args: tuple[Operand, ...] = ()
    detail: Any = None
    exits: tuple["Block", ...] = ()
    lines: tuple[Line, ...] = ()  # outermost first; there are several where a call was inlined


@dataclass(slots=True, eq=False)
class Block:
    ops: list[Op] = field(default_factory=list)
    handler: "Block | None" = None  # where an exception goes from any of the operations; None leaves the function

    @property
    def successors(self) -> tuple["Block", ...]:
        exits = self.ops[-1].exits
        return (*exits, self.handler) if self.handler else exits


@dataclass(slots=True, eq=False)
class Function:
    name: str
    parameters: tuple[str, ...]
    entry: Block  # nothing jumps to it

    def blocks(self) -> list[Block]:
        """The reachable blocks in reverse postorder, so only the edge that closes a loop points backwards."""
        order, seen, path = [], {self.entry}, [(self.entry, reversed(self.entry.successors))]
        while path:
            for block in path[-1][1]:
                if block not in seen:
                    seen.add(block)
                    path.append((block, reversed(block.successors)))
                    break
            else:
                order.append(path.pop()[0])
        return order[::-1]

    def ops(self) -> Iterator[Op]:
        return (op for block in self.blocks() for op in block.ops)

    def __str__(self) -> str:
        labels = {block: f"L{number}" for number, block in enumerate(self.blocks())}
        text = [f"def {self.name}({', '.join(self.parameters)})"]
        for block, label in labels.items():
            text.append(f"{label}:" + (f"  except {labels[block.handler]}" if block.handler else ""))
            for op in block.ops:
                targets = f"{', '.join(op.targets)} = " if op.targets else ""
                detail = "" if op.detail in (None, ()) else f"[{_show(op.detail)}]"
                exits = f" -> {', '.join(labels[block] for block in op.exits)}" if op.exits else ""
                text.append(f"    {targets}{op.name}{detail} {', '.join(map(str, op.args))}".rstrip() + exits)
        return "\n".join(text)


def _show(value: Any) -> str:
    return str(getattr(value, "__name__", None) or getattr(value, "co_name", None) or repr(value))
