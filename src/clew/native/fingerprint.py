"""The cache key: a hash of a survey, and of the tools and the CPU that turn it into machine code."""

import dataclasses
import hashlib
import os
import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib import metadata
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from clew.native import machine
from clew.native.survey import Function, Library

CODE_PARTS = (
    "co_code",
    "co_consts",
    "co_names",
    "co_varnames",
    "co_freevars",
    "co_cellvars",
    "co_argcount",
    "co_kwonlyargcount",
    "co_posonlyargcount",
    "co_flags",
    "co_exceptiontable",
)


def fingerprint(*parts: Any) -> str:
    digest = hashlib.sha256(_toolchain())
    for token in _tokens((machine.cpu(), *parts), {}):
        digest.update(len(token).to_bytes(8, "little") + token)
    return digest.hexdigest()


@cache
def _toolchain() -> bytes:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    versions = [sys.version, np.__version__, metadata.version("numba"), metadata.version("llvmlite")]
    settings = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    return hashlib.sha256(repr((sources, versions, settings)).encode()).digest()


def _tokens(value: Any, seen: dict[Function, int]) -> Iterator[bytes]:
    """The value, spelled so that different values never read alike. Line numbers are left out."""
    if isinstance(value, CodeType):
        yield _code_digest(value, value.co_exceptiontable, value.co_varnames)
        return
    if isinstance(value, Function):
        if value in seen:
            yield b"function %d" % seen[value]
            return
        seen[value] = len(seen)
    if isinstance(value, Library):
        yield f"library {value.name}".encode()
    elif isinstance(value, np.ndarray):
        yield f"array {value.dtype} {value.shape}".encode()
        yield value.tobytes()
    elif (parts := _parts(value)) is not None:
        yield f"{type(value).__name__} {len(parts)} {getattr(value, '_fields', '')}".encode()
        for part in parts:
            yield from _tokens(part, seen)
    else:
        yield f"{type(value).__name__} {value!r}".encode()


@lru_cache(maxsize=1024)
def _code_digest(code: CodeType, *parts_that_equality_may_ignore: Any) -> bytes:
    tokens = _tokens([getattr(code, name) for name in CODE_PARTS], {})
    return b"code " + hashlib.sha256(b"".join(len(token).to_bytes(8, "little") + token for token in tokens)).digest()


def _parts(value: Any) -> list[Any] | None:
    if isinstance(value, tuple | list):
        return list(value)
    if isinstance(value, dict):
        return [part for item in sorted(value.items()) for part in item]
    if isinstance(value, frozenset):
        return sorted(value, key=repr)
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return None
