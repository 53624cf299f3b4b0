"""What tells one search from another, in terms that outlast a change of machine, Python or clew."""

import ast
import hashlib
import inspect
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from clew.engine.search import Search
from clew.engine.work import Work

FIRST_NODES = 200


def identity_of(search: Search, goal: str) -> dict[str, Any]:
    """The search stands at its start. A built-in problem describes itself, so that its code is free to change."""
    problem, stack, work = search._original, search._stack, search.open_work()
    mine = {"problem": type(problem).__name__, "data": problem, "code": digest(list(_sources(type(problem))))}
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
            yield b"again" if id(value) in seen else re.sub(" at 0x[0-9a-f]+", "", repr(value)).encode(errors="replace")


def _sources(maker: type) -> Iterator[str]:
    """Of the user's methods, without comments or layout. A class typed at a prompt has none."""
    for owner in (it for it in maker.__mro__ if not it.__module__.startswith("clew.")):
        for _, member in sorted(vars(owner).items()):
            with suppress(OSError, TypeError, SyntaxError):
                if isinstance(member, FunctionType):
                    yield re.sub(r"[\s()'\"]", "", ast.unparse(ast.parse(textwrap.dedent(inspect.getsource(member)))))
