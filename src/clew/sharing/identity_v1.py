"""The identity that checkpoints of version 1 hold. It must never change, or they would no longer resume."""

import ast
import hashlib
import inspect
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from clew.core.copying import held
from clew.core.ownership import has_users_file
from clew.core.problem import Problem
from clew.core.work import Work
from clew.native.bytecode import nested_codes
from clew.text import stable_repr

# Python 3.11 writes f"{d['n']}" where 3.12 writes f'{d['n']}'. None leaves it to this Python.
QUOTES = (None, '"', "'")


class OldIdentity:
    """`seen` has the ids of the functions and objects that the digests cover."""

    def __init__(self, problem: Problem, start: Work | None) -> None:
        self._problem, self._start = problem, start
        self.seen: set[int] = set()

    def parts(self, take_first_steps: Callable[[], Any], theirs: dict[str, Any]) -> dict[str, Any]:
        """The code is hashed before the first steps and the data after them, in case they change a global."""
        problem, work = self._problem, self._start
        parts = {} if problem._label else {"code": self._like(theirs.get("code"), type(problem))}
        values = {
            "tree": take_first_steps(),
            "data": problem._label.data if problem._label else problem,
            "start": work and (work.path, work.entered, work.left, work.above, work.spared),
        }
        return parts | {name: self._like(theirs.get(name), it) for name, it in values.items()}

    def _like(self, saved: Any, value: Any) -> str | None:
        """The saved digest, if some Python gives the value that one."""
        with suppress(AttributeError, RecursionError):  # version 1 could not be saved for such a problem
            return next((saved for it in QUOTES if _digest(value, it, self.seen) == saved), None)
        return None


def _digest(value: Any, quote: str | None, covered: set[int]) -> str:
    hashed = hashlib.sha256()
    for token in _tokens(value, quote, covered):
        hashed.update(token + b"\0")
    return hashed.hexdigest()[:32]


def _tokens(root: Any, quote: str | None, covered: set[int]) -> Iterator[bytes]:
    pending: list[Any] = [root]
    seen: dict[int, Any] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            yield f"{value.dtype.str} {value.shape} ".encode() + value.tobytes()
        elif isinstance(value, np.ndarray | np.generic):
            pending.append(value.tolist())
        elif isinstance(value, set | frozenset):
            yield " ".join(sorted(_digest(it, quote, covered) for it in value)).encode()
        elif isinstance(value, FunctionType | type | ModuleType):
            yield getattr(value, "__qualname__", value.__name__).encode()
            if id(value) not in seen and _is_the_users(value):
                seen[id(value)] = value
                covered.add(id(value))
                pending += _parts_of_code(value, quote)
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
    return module is None or module.__name__ == "__main__" or has_users_file(module)


def _parts_of_code(value: Any, quote: str | None) -> list[Any]:
    """Source is taken without comments or layout. A function typed at a prompt has none, so its constants stand in."""
    if not isinstance(value, FunctionType):
        return _code_of(value) if isinstance(value, type) else []
    codes = list(nested_codes(value.__code__))
    try:
        source: Any = ast.unparse(_Requoting(quote).visit(ast.parse(textwrap.dedent(inspect.getsource(value)))))
    except (OSError, SyntaxError):
        source = [it for code in codes for it in code.co_consts if not isinstance(it, CodeType)]
    names = sorted({it for code in codes for it in code.co_names})
    spaces = [value.__globals__]
    spaces += [vars(it) for it in map(value.__globals__.get, names) if isinstance(it, ModuleType) and _is_the_users(it)]
    named = [(it, space[it]) for space in spaces for it in names if it in space]
    return [source, value.__defaults__, named, [held(it) for it in value.__closure__ or ()]]


class _Requoting(ast.NodeTransformer):
    """Gives this quote to each f-string that has a string inside its braces."""

    def __init__(self, quote: str | None) -> None:
        self.quote = quote

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        body = ast.unparse(node)[2:-1]
        outside = "".join(str(it.value) for it in node.values if isinstance(it, ast.Constant))
        if self.quote is None or "'" not in body or '"' in body or "'" in outside:
            return node
        return ast.Name(f"f{self.quote}{body}{self.quote}")
