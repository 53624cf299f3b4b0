"""Finds the variables that a nested function can take by value, since they never change once it is made."""

from functools import lru_cache
from types import CodeType

from clew.compiler import flow
from clew.compiler.ir import Block, Function, Op
from clew.compiler.read.reader import read

ITSELF, SETTLED = "the function itself", "settled"


def _is_assigned_inside(code: CodeType, name: str) -> bool:
    for inner in (
        constant for constant in code.co_consts if isinstance(constant, CodeType) and name in constant.co_freevars
    ):
        if any(op.name == "cell_set" and op.detail == name for op in read(inner).ops()) or _is_assigned_inside(
            inner, name
        ):
            return True
    return False


def _is_in_loop(block: Block) -> bool:
    return block in flow.reachable(block.successors, lambda later: later.successors)


@lru_cache(1024)
def captures(code: CodeType, function: Function) -> dict[Op, dict[str, str]]:
    """For each `function` operation, those of this code's own cells that are ITSELF or SETTLED."""
    blocks = function.blocks()
    places = {op: (block, index) for block in blocks for index, op in enumerate(block.ops)}
    definitions = [op for op in places if op.name == "function" and op.detail.code.co_freevars]
    found: dict[Op, dict[str, str]] = {op: {} for op in definitions}
    dominators = flow.dominators(blocks) if definitions else {}
    for name in code.co_cellvars if definitions else ():
        stores = [op for op in places if op.name == "cell_set" and op.args[0] == name]
        is_made_once = sum(name in op.targets for op in places) == 1 + (name not in function.parameters)
        if not is_made_once or len(stores) + (name in function.parameters) != 1 or _is_assigned_inside(code, name):
            continue
        if stores and _is_in_loop(places[stores[0]][0]):
            continue
        for op in (definition for definition in definitions if name in definition.args):
            if not stores:
                found[op][name] = SETTLED
                continue
            (home, index), (block, own) = places[stores[0]], places[op]
            if stores[0].args[1:] == op.targets:
                found[op][name] = ITSELF
            elif index < own if home is block else not home.handler and dominators[block] >> blocks.index(home) & 1:
                found[op][name] = SETTLED
    return found
