"""Small simplifications that make the other passes see more, and give LLVM less to read."""

from collections import Counter

from clew.compiler import flow
from clew.compiler.ir import Block, Function, Op, Operand
from clew.compiler.runtime.primitives import marks

_HARMLESS = {"copy", "instruction", "load", "get", "new", "length", "item"}


def _is_harmless(op: Op) -> bool:
    if op.name == "call":
        return "removable" in marks(op.detail)
    return op.name in _HARMLESS and not (op.name == "instruction" and op.detail.has_effect)


def merge_blocks(function: Function) -> None:
    blocks = function.blocks()
    entered = Counter(successor for block in blocks for successor in block.successors)
    merged: set[Block] = set()
    for block in blocks:
        while block not in merged and (last := block.ops[-1]).name == "jump":
            following = last.exits[0]
            if entered[following] != 1 or following.handler is not block.handler:
                break
            block.ops[-1:] = following.ops
            merged.add(following)


def remove_dead(function: Function) -> None:
    blocks = function.blocks()
    unused: dict[Operand, list[Op]] = {}  # the harmless operations, by their targets
    needed: list[Operand] = []
    for block in blocks:
        for op in block.ops:
            if op.name == "copy" or _is_harmless(op):
                unused.setdefault(op.targets[0], []).append(op)
            else:
                needed += op.args
    for operand in needed:
        for op in unused.pop(operand, ()):
            needed += op.args
    dead = {op for ops in unused.values() for op in ops}
    for block in blocks if dead else ():
        block.ops = [op for op in block.ops if op not in dead]


def thread_switches(function: Function) -> None:
    """Where an inlined generator's state is known on the way into its switch, go straight to the case.

    Only the consumer's first request finds it unstarted, and all later ones find it at a `yield`, so a loop comes out.
    """
    while any(_thread(function, block) for block in reversed(function.blocks()) if block.ops[-1].name == "switch"):
        pass


def _thread(function: Function, head: Block) -> bool:
    """The head may have a few operations before the switch, such as a poll. They go along onto each edge."""
    *before, switch = head.ops
    state = next((op.args[0] for op in reversed(before) if op.name == "copy" and op.targets == switch.args), None)
    if not isinstance(state, str) or len(before) > 8 or any(state in op.targets for op in before):
        return False
    cases = dict(zip(switch.detail, switch.exits, strict=False))
    blocks = function.blocks()
    possible = _values_at_ends(blocks, state, head, cases)
    changed = False
    for block in blocks:
        last, known = block.ops[-1], possible.get(block, {None})
        if head in last.exits and len(known) == 1 and (value := next(iter(known))) in cases:
            edge = Block([Op(op.name, op.targets, op.args, op.detail, (), op.lines) for op in before], head.handler)
            edge.ops.append(Op("jump", exits=(cases[value],)))
            last.exits, changed = tuple(edge if block is head else block for block in last.exits), True
    return changed


def _values_at_ends(
    blocks: list[Block], register: str, head: Block, cases: dict[int, Block]
) -> dict[Block, set[int | None]]:
    """The constants that the register may hold. None stands for any value."""
    starts: dict[Block, set[int | None]] = {blocks[0]: {None}}
    ends: dict[Block, set[int | None]] = {}
    waiting = [blocks[0]]
    while waiting:
        block = waiting.pop()
        now, passing = starts[block], set(starts[block])
        for op in block.ops:
            if register in op.targets:
                now = {op.args[0] if op.name == "copy" and isinstance(op.args[0], int) else None}
                passing |= now
        ends[block] = now
        exits = block.ops[-1].exits
        if block is head and None not in now:
            exits = tuple(cases.get(value, exits[-1]) for value in now if value is not None)
        for successor, found in [
            *((block, now) for block in exits),
            *([(block.handler, passing)] if block.handler else []),
        ]:
            if not found <= starts.get(successor, set()):
                starts[successor] = starts.get(successor, set()) | found
                waiting.append(successor)
    return ends


def fold_constants(function: Function) -> bool:
    """Replace each register that is only ever a copy of a constant, and take the branches that this decides.

    Returns whether it took any. A register that was assigned on both sides of one may be next.
    """
    blocks = function.blocks()
    assignments = _assignments(function, blocks)
    known: dict[Operand, Operand] = {}
    has_decided = False
    for block in blocks:
        for op in block.ops:
            if not known.keys().isdisjoint(op.args):
                op.args = tuple([known.get(operand, operand) for operand in op.args])
            if op.name == "instruction" and op.detail.fold and set(map(type, op.args)) == {int}:
                word = op.detail.fold(*((operand + 2**63) % 2**64 - 2**63 for operand in op.args))  # type: ignore[operator]
                op.name, op.args, op.detail = "copy", (int(word),), None
            if op.name == "copy" and not isinstance(op.args[0], str) and assignments[op.targets[0]] == 1:
                known[op.targets[0]] = op.args[0]
            elif op.name == "branch" and isinstance(op.args[0], int):
                taken = op.exits[op.args[0] % 2**64 == 0]
                op.name, op.args, op.exits, has_decided = "jump", (), (taken,), True
    return has_decided


def forward_copies(function: Function) -> None:
    """Where a register and its copy are each assigned once, read the first in place of the second.

    That is right only if every path assigns a register before it reads it, as in the runtime's functions.
    """
    blocks = function.blocks()
    assignments = _assignments(function, blocks)
    sources: dict[Operand, Operand] = {}
    for block in blocks:
        for op in block.ops:
            op.args = tuple([sources.get(operand, operand) for operand in op.args])
            if op.name == "copy" and assignments[op.targets[0]] == 1 and assignments[op.args[0]] <= 1:
                sources[op.targets[0]] = op.args[0]


def _assignments(function: Function, blocks: list[Block]) -> Counter[Operand]:
    return Counter([*function.parameters, *[target for block in blocks for op in block.ops for target in op.targets]])


def tidy(function: Function) -> None:
    while fold_constants(function):
        pass
    merge_blocks(function)
    remove_dead(function)
    flow.skip_jumps(function.blocks())
