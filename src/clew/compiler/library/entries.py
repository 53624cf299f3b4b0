"""The three functions through which the runtime enters a program."""

from typing import Any

from clew.compiler.library.intrinsics import returned
from clew.compiler.read.syntax import DONE


def call_as_asked() -> Any:
    """The caller's function, on the caller's arguments."""


def apply_hook(hook: int, left: Any, right: Any) -> Any:
    """One of the hooks that `runtime.values` lists."""


def hand_over(value: Any) -> None:
    """Keep what a generator returned, for its StopIteration."""


def main() -> Any:
    return call_as_asked()


def resume(generator: Any) -> Any:
    for item in generator:
        return item
    hand_over(returned(generator))
    return DONE


def hook(which: int, left: Any, right: Any) -> Any:
    return apply_hook(which, left, right)
