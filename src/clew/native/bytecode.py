"""Reads bytecode, which every function has, even one typed at the REPL with no source."""

import dis
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

ATTRIBUTE_OPS = {"LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"}


@lru_cache(maxsize=1024)
def instructions(code: CodeType) -> tuple[dis.Instruction, ...]:
    return tuple(dis.get_instructions(code))


def nested_codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_codes(constant)


def attribute_names(code: CodeType) -> set[str]:
    steps = (step for part in nested_codes(code) for step in instructions(part))
    return {step.argval for step in steps if step.opname in ATTRIBUTE_OPS}
