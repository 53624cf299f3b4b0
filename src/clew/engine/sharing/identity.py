"""What tells one search from another, in terms that outlast a change of machine, Python or clew."""

import ast
import hashlib
import inspect
import sys
import textwrap
from collections.abc import Iterator
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from clew.engine.copying import held
from clew.engine.search import Search
from clew.engine.sharing.shipping import is_the_users
from clew.engine.work import Work
from clew.native.bytecode import nested_codes
from clew.text import stable_repr

FIRST_NODES = 200


def identity_of(search: Search, goal: str) -> dict[str, Any]:
    """The search stands at its start. A built-in problem describes itself, so that its code is free to change."""
    problem, stack, work = search._original, search._stack, search.open_work()
    mine = {"problem": type(problem).__name__, "data": problem, "code": digest(type(problem))}
    own = vars(problem._label) if problem._label else mine
    probe = search._twin()
    probe._move_to(work or Work())
    steps = probe.run(nodes=FIRST_NODES)
    place = probe.open_work()
    probe._unwind()
    return own | {
        "data": digest(own["data"]),
        "goal": goal,
        "shuffle": stack.seed if stack.shuffled else None,
        "start": digest(work and (work.path, work.entered, work.left, work.above, work.spared)),
        "tree": digest((steps.nodes, steps.solutions, place and place.path)),
    }


def digest(value: Any) -> str:
    hashed = hashlib.sha256()
    for token in _tokens(value):
        hashed.update(token + b"\0")
    return hashed.hexdigest()[:32]


def _tokens(root: Any) -> Iterator[bytes]:
    pending: list[Any] = [root]
    seen: dict[int, Any] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield f"{value.dtype.str} {value.shape} ".encode() + value.tobytes()
        elif isinstance(value, np.ndarray | np.generic):
            pending.append(value.tolist())
        elif isinstance(value, set | frozenset):
            yield " ".join(sorted(map(digest, value))).encode()
        elif isinstance(value, FunctionType | type | ModuleType):
            yield getattr(value, "__qualname__", value.__name__).encode()
            if id(value) not in seen and _is_the_users(value):
                seen[id(value)] = value
                pending += _parts_of_code(value)
        elif isinstance(value, staticmethod | classmethod | property | partial):
            pending += [getattr(value, it, None) for it in ("__func__", "fget", "func", "args", "keywords")]
        elif isinstance(value, tuple) or (
            id(value) not in seen and (isinstance(value, list | dict) or hasattr(value, "__dict__"))
        ):
            seen[id(value)] = value
            parts = (
                value
                if isinstance(value, list | tuple)
                else (value if isinstance(value, dict) else vars(value)).items()
            )
            yield b"%d" % len(parts)
            pending += parts
        else:
            yield b"again" if id(value) in seen else stable_repr(value).encode(errors="replace")


def _code_of(maker: type) -> list[Any]:
    """The members of the user's classes. Their functions bring in the constants and helpers that they name."""
    owners = (it for it in maker.__mro__ if _is_the_users(it))
    return [(name, it) for owner in owners for name, it in sorted(vars(owner).items()) if not name.startswith("__")]


def _is_the_users(value: Any) -> bool:
    module = sys.modules.get(getattr(value, "__module__", None) or value.__name__)
    return module is None or module.__name__ == "__main__" or is_the_users(module)


def _parts_of_code(value: Any) -> list[Any]:
    """Source is taken without comments or layout. A function typed at a prompt has none, so its constants stand in."""
    if not isinstance(value, FunctionType):
        return _code_of(value) if isinstance(value, type) else []
    codes = list(nested_codes(value.__code__))
    try:
        source: Any = ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(value))))
    except (OSError, SyntaxError):
        source = [it for code in codes for it in code.co_consts if not isinstance(it, CodeType)]
    names = sorted({it for code in codes for it in code.co_names})
    spaces = [value.__globals__]
    spaces += [vars(it) for it in map(value.__globals__.get, names) if isinstance(it, ModuleType) and _is_the_users(it)]
    named = [(it, space[it]) for space in spaces for it in names if it in space]
    return [source, value.__defaults__, named, [held(it) for it in value.__closure__ or ()]]
