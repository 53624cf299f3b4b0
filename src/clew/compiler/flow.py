"""Facts about the flow of control that several stages need."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from clew.compiler.ir import Block, Op

N = TypeVar("N", bound=Hashable)


def live_in(blocks: list[Block], only: set[str] | None = None) -> dict[Block, set[str]]:
    """The registers that each block may read before it writes them. The blocks are in reverse postorder."""
    reads: dict[Block, set[str]] = {}
    writes: dict[Block, set[str]] = {}
    for block in blocks:
        read, written = reads[block], writes[block] = set[str](), set[str]()
        for op in block.ops:
            read.update(operand for operand in op.args if isinstance(operand, str) and operand not in written)
            written.update(op.targets)
        if only is not None:
            read &= only
    live = {block: set(reads[block]) for block in blocks}
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            here, before = live[block], len(live[block])
            for successor in block.ops[-1].exits:
                here |= live[successor] - writes[block]
            if block.handler:
                here |= live[block.handler]
            changed |= len(here) != before
    return live


def live_after(op: Op, block: Block, live: dict[Block, set[str]]) -> set[str]:
    result = set[str]().union(*(live[target] for target in block.ops[-1].exits))
    for later in reversed(block.ops):
        if later is op:
            break
        result.difference_update(later.targets)
        result.update(operand for operand in later.args if isinstance(operand, str))
    return result | live[block.handler] if block.handler else result


def skip_jumps(blocks: list[Block]) -> None:
    """Point each exit past the blocks that only jump."""
    for block in blocks:
        block.ops[-1].exits = tuple(map(_destination, block.ops[-1].exits))


def _destination(block: Block) -> Block:
    passed = set()
    while block.ops[0].name == "jump" and block not in passed:
        passed.add(block)
        block = block.ops[0].exits[0]
    return block


def predecessors(blocks: list[Block]) -> dict[Block, list[Block]]:
    result: dict[Block, list[Block]] = {block: [] for block in blocks}
    for block in blocks:
        for successor in block.successors:
            result[successor].append(block)
    return result


def dominators(blocks: list[Block]) -> dict[Block, int]:
    """For each block, bit i is set if every path to it passes `blocks[i]`."""
    before = predecessors(blocks)
    result = dict.fromkeys(blocks, -1) | {blocks[0]: 1}
    changed = True
    while changed:
        changed = False
        for index, block in enumerate(blocks[1:], 1):
            common = -1
            for predecessor in before[block]:
                common &= result[predecessor]
            changed |= result[block] != common | 1 << index
            result[block] = common | 1 << index
    return result


def reachable(starts: Iterable[N], successors: Callable[[N], Iterable[N]]) -> list[N]:
    """In the order that they are found, the starts first."""
    found = dict.fromkeys(starts)
    order = list(found)
    for node in order:
        for successor in successors(node):
            if successor not in found:
                found[successor] = None
                order.append(successor)
    return order


def on_cycles(nodes: Iterable[N], successors: Callable[[N], Iterable[N]]) -> list[N]:
    return [node for node in nodes if node in reachable(successors(node), successors)]
