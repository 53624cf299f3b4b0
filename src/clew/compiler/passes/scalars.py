"""Scalar replacement: a record that never leaves its function becomes a register for each field.

Registers that are copied to one another form a web. A web is replaced if it is only ever given new records, and they
are only read and written. Each register then gets its own copy of a constant record's fields. The registers of a
mutable record share one set, which is right if no older record from that place is still in use when it makes another.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from clew.compiler import flow
from clew.compiler.ir import Block, Function, Op, Operand
from clew.compiler.runtime import primitives
from clew.compiler.runtime.values import UNBOUND
from clew.compiler.shapes import Shape

MOST_SELECTED = 4  # items of a tuple that is indexed by a variable, as in a loop over it


@dataclass(eq=False)
class _Web:
    registers: set[str] = field(default_factory=set)
    news: list[tuple[Op, Block]] = field(default_factory=list)
    escapes: bool = False
    is_written: bool = False
    widest: int = 0  # one more than the highest index that is used


def size_of(new: Op) -> int:
    shape: Shape = new.detail
    return len(new.args) if shape.family is tuple else len(shape.fields)


def replace_records(function: Function) -> bool:
    """Whether it replaced any. Those that they held may be next."""
    blocks = function.blocks()
    webs = [web for web in _webs(function, blocks) if web.news and not web.escapes]
    constant = [
        web
        for web in webs
        if not web.is_written
        and len({size_of(new) for new, _ in web.news}) == 1
        and web.widest <= size_of(web.news[0][0])
    ]
    mutable = [web for web in webs if web.is_written and len(web.news) == 1]
    live = flow.live_in(blocks, {name for web in mutable for name in web.registers}) if mutable else {}
    mutable = [
        web
        for web in mutable
        if not (flow.live_after(*web.news[0], live) & web.registers) - {web.news[0][0].targets[0]}
    ]
    homes = {name: (name, size_of(web.news[0][0])) for web in constant for name in web.registers}
    homes |= {name: (web.news[0][0].targets[0], size_of(web.news[0][0])) for web in mutable for name in web.registers}
    for block in blocks if homes else ():
        block.ops = [new for op in block.ops for new in _rewritten(op, homes)]
    return bool(homes)


def _webs(function: Function, blocks: list[Block]) -> list[_Web]:
    neighbours: dict[str, list[str]] = defaultdict(list)
    news = []
    for block in blocks:
        for op in block.ops:
            if op.name == "copy" and isinstance(op.args[0], str):
                neighbours[op.args[0]].append(op.targets[0])
                neighbours[op.targets[0]].append(op.args[0])
            elif op.name == "new":
                news.append((op, block))
    web_of: dict[Operand, _Web] = {}
    for op, block in news:
        if op.targets[0] not in web_of:
            web = _Web(set(flow.reachable(op.targets, neighbours.__getitem__)))
            web.escapes = not web.registers.isdisjoint(function.parameters)
            web_of.update(dict.fromkeys(web.registers, web))
        web_of[op.targets[0]].news.append((op, block))
    for op in (op for block in blocks for op in block.ops):
        is_plain_copy = op.name == "copy" and (isinstance(op.args[0], str) or op.args[0] == UNBOUND)
        if is_plain_copy:
            continue
        if op.name != "new" and op.targets and op.targets[0] in web_of:
            web_of[op.targets[0]].escapes = True
        for position, arg in enumerate(op.args):
            if arg in web_of:
                _note_use(web_of[arg], op, position)
    return list(dict.fromkeys(web_of.values()))


def _note_use(web: _Web, op: Op, position: int) -> None:
    if position or op.name not in ("get", "set", "touch", "length", "item"):
        web.escapes = True
    elif op.name == "item" and not isinstance(op.args[1], int):
        web.escapes |= not all(0 < size_of(new) <= MOST_SELECTED for new, _ in web.news)
    elif op.name in ("get", "set", "item"):
        web.is_written |= op.name == "set"
        web.widest = max(web.widest, _index(op) + 1)


def _index(op: Op) -> int:
    return int(op.args[1] if op.name == "item" else op.detail[0])  # type: ignore[arg-type]


def _rewritten(op: Op, homes: dict[str, tuple[str, int]]) -> list[Op]:
    record = op.targets[0] if op.name in ("new", "copy") else op.args[0] if op.args else None
    if record not in homes:
        return [op]
    home, size = homes[record]
    if op.name == "new":
        return [
            Op("copy", (f"{home}.{index}",), (operand,))
            for index, operand in enumerate((*op.args, *[UNBOUND] * size)[:size])
        ]
    if op.name == "copy":
        source = homes[op.args[0]][0] if isinstance(op.args[0], str) else home
        return [Op("copy", (f"{home}.{index}",), (f"{source}.{index}",)) for index in range(size) if source != home]
    if op.name == "set":
        return [Op("copy", (f"{home}.{_index(op)}",), op.args[1:])]
    if op.name == "touch":
        return []
    if op.name == "item" and not isinstance(op.args[1], int):
        return list(_selected(op, home, size))
    return [Op("copy", op.targets, (size if op.name == "length" else f"{home}.{_index(op)}",))]


def _selected(item: Op, home: str, size: int) -> Iterator[Op]:
    chosen, name = f"{home}.0", item.targets[0]
    for index in range(1, size):
        is_this, before, chosen = f"{name} is {index}", chosen, f"{name} up to {index}"
        yield Op("instruction", (is_this,), (item.args[1], index), primitives.same)
        yield Op("instruction", (chosen,), (is_this, f"{home}.{index}", before), primitives.select)
    yield Op("copy", item.targets, (chosen,))
