"""What keeps a function from being compiled."""

import linecache
from collections.abc import Iterable
from typing import NamedTuple

from clew.compiler.ir import Line
from clew.core.ownership import PACKAGE

_OF_THE_SEARCH = str(PACKAGE / "core"), str(PACKAGE / "methods")  # whose lines would tell the user nothing


class Obstacle(NamedTuple):
    line: Line
    cause: str
    fix: str

    def __str__(self) -> str:
        file, number = self.line.code.co_filename, self.line.number
        if file.startswith(_OF_THE_SEARCH):
            return f"  {self.cause}\n    Fix: {self.fix}"
        source = linecache.getline(file, number).strip()
        quoted = f"\n      {source}" if source else ""
        return f"  {file}, line {number}: {self.cause}{quoted}\n    Fix: {self.fix}"


class Unsupported(Exception):
    """Raised by a rule that can't compile its operation. The stage that called the rule adds the line."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(cause, fix)
        self.cause, self.fix = cause, fix


def listing(obstacles: Iterable[Obstacle]) -> str:
    ordered = sorted(
        set(obstacles), key=lambda obstacle: (obstacle.line.code.co_filename, obstacle.line.number, obstacle.cause)
    )
    return "\n".join(map(str, ordered))
