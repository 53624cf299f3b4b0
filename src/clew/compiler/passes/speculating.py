"""Makes one branch of a chain such as `column[c] or rising[r + c] or falling[r - c]`.

A processor can't predict a test of an element, and each wrong guess costs more than reading the next element does.
So the code up to the next test runs whatever the last one said, on spare registers, and a `select` keeps or drops what
it found. It leaves for the original code before anything that has an effect or raises.
"""

from itertools import count
from typing import NamedTuple

from clew.compiler import flow
from clew.compiler.ir import FREE, Block, Function, Op, Operand
from clew.compiler.runtime import primitives

MOST_OPERATIONS = 40  # that may be run for nothing, between two tests
MOST_TESTS = 4  # in one branch
_NUMBERS = count()


class Stretch(NamedTuple):
    """The blocks that may run early, from one test of a chain to its next operand."""

    blocks: list[Block]
    end: Block  # the one that reads the operand
    join: Block  # where the chain goes as soon as it is decided


def merge_tests(function: Function) -> None:
    merged: set[Block] = set()
    for head in filter(_tests_element, function.blocks()):
        for _ in range(MOST_TESTS - 1):
            if head in merged or not (stretch := _stretch_after(head)):
                break
            merged.add(stretch.end)
            head = _merge(function, head, stretch)


def _tests_element(block: Block) -> bool:
    """Whether it ends in a FREE branch on one element of a list or an array, and on nothing else."""
    last = block.ops[-1]
    if last.name != "branch" or last.detail is not FREE:
        return False
    name = last.args[0]
    for op in reversed(block.ops):
        if name in op.targets:
            registers = [operand for operand in op.args if isinstance(operand, str)]
            if op.name not in ("copy", "instruction") or len(registers) != 1:
                return _reads_element(op)
            name = registers[0]
    return False


def _reads_element(op: Op) -> bool:
    return op.name == "load" and len(op.args) == 2


def _may_run_early(op: Op) -> bool:
    if op.name == "instruction":
        return not op.detail.has_effect or op.detail is primitives.assume_modest
    return not op.detail.volatile if op.name == "load" else op.name in ("copy", "jump", "branch")


def _past_copies(block: Block) -> Block:
    *copies, last = block.ops
    return last.exits[0] if last.name == "jump" and all(op.name == "copy" for op in copies) else block


def _stretch_after(head: Block) -> Stretch | None:
    exits = head.ops[-1].exits
    for way, start in (exits, exits[::-1]) if len(exits) == 2 else ():
        for join in dict.fromkeys((way, _past_copies(way))):
            if (found := _stretch(start, join)) and not {head, way, join} & set(found.blocks):
                return found
    return None


def _stretch(start: Block, join: Block) -> Stretch | None:
    ends, size = [], 0

    def onward(block: Block) -> list[Block]:
        nonlocal size
        last = block.ops[-1]
        size += sum(op.name not in ("copy", "jump") for op in block.ops)
        if size > MOST_OPERATIONS or last.detail is FREE or join in last.exits:
            ends.append(block)
            return []
        return [following for following in last.exits if all(map(_may_run_early, following.ops))]

    blocks = flow.reachable([start], onward) if all(map(_may_run_early, start.ops)) else []
    if size > MOST_OPERATIONS or len(ends) != 1:
        return None
    end, last = ends[0], ends[0].ops[-1]
    is_operand = any(map(_reads_element, end.ops)) if last.name == "jump" else _tests_element(end)
    is_chained = sum(join in (way, _past_copies(way)) for way in last.exits) == 1
    has_loop = flow.on_cycles(blocks, lambda block: () if block is end else set(block.ops[-1].exits) & set(blocks))
    return Stretch(blocks, end, join) if is_operand and is_chained and not has_loop else None


def _straighten(block: Block, join: Block, live: dict[Block, set[str]]) -> None:
    """Make its branch one on a new bit, which is 1 to go to the join. The copies on that way move before it."""
    branch, bit = block.ops.pop(), f"decided~{next(_NUMBERS)}"
    is_first = join in (branch.exits[0], _past_copies(branch.exits[0]))
    way, other = branch.exits if is_first else branch.exits[::-1]
    block.ops.append(Op("instruction", (bit,), (*branch.args, 0), primitives.unlike if is_first else primitives.same))
    for op in way.ops[:-1] if way is not join else ():
        (name,), (source,) = op.targets, op.args
        block.ops.append(_select(name, bit, source, name if name in live[other] else source))
    block.ops.append(Op("branch", (), (bit,), FREE, (join, other)))


def _select(target: str, *args: Operand) -> Op:
    return Op("instruction", (target,), args, primitives.select)


def _assigned(blocks: list[Block]) -> set[str]:
    return {name for block in blocks for op in block.ops for name in op.targets}


def _merge(function: Function, head: Block, stretch: Stretch) -> Block:
    """Returns the block that ends the copy of the stretch, with the branch for both tests if the chain goes on."""
    blocks, end, join = stretch
    goes_on = end.ops[-1].name == "branch"
    live = flow.live_in(function.blocks(), _assigned([*blocks, *head.ops[-1].exits, *end.ops[-1].exits]))
    for block in (head, end) if goes_on else (head,):
        _straighten(block, join, live)
    test, suffix = head.ops[-1], f"~{next(_NUMBERS)}"
    spare: dict[Operand, str] = {name: name + suffix for name in _assigned(blocks)}
    lasting = set[str]().union(*(live[way] for way in end.ops[-1].exits))
    original = Block([Op("branch", (), test.args, None, test.exits)], head.handler)
    copies = {block: Block([], head.handler) for block in blocks}
    head.ops[-1:] = [
        *(Op("copy", (spare[name],), (name,)) for name in sorted(live[blocks[0]] | lasting) if name in spare),
        Op("jump", exits=(copies[blocks[0]],)),
    ]
    for block, copy in copies.items():
        for op in block.ops:
            targets, args = tuple(spare[name] for name in op.targets), tuple(spare.get(arg, arg) for arg in op.args)
            exits = op.exits if block is end else tuple(copies.get(way, original) for way in op.exits)
            copy.ops.append(Op(op.name, targets, args, op.detail, exits, op.lines))
        if copy.ops[-1].name == "branch" and original in copy.ops[-1].exits:
            _mark_as_rare(copy, original)

    tail = copies[end]
    tail.ops[-1:-1] = [_select(name, *test.args, name, spare[name]) for name in sorted(lasting) if name in spare]
    if goes_on:
        tail.ops.insert(-1, Op("instruction", (f"either{suffix}",), test.args + tail.ops[-1].args, primitives.either))
        tail.ops[-1].args = (f"either{suffix}",)
    return tail


def _mark_as_rare(block: Block, way: Block) -> None:
    branch, bit, hinted = block.ops[-1], f"guard~{next(_NUMBERS)}", f"hinted~{next(_NUMBERS)}"
    hint = primitives.unlikely if branch.exits[0] is way else primitives.likely
    block.ops[-1:-1] = [
        Op("instruction", (bit,), (*branch.args, 0), primitives.unlike),
        Op("instruction", (hinted,), (bit,), hint),
    ]
    branch.args = (hinted,)
