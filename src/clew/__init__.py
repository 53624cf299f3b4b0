"""A backtracking engine: write choose, explore, undo in plain Python and run it at the speed of C.

To speed up a recursive function that you already have, wrap it in `fast`. To use the search engine, describe your
search tree in a subclass of `Problem`, and pass an instance to `solve`, `count`, `solutions`, `minimize` or `maximize`.
`check` looks for bugs in a search, `trace` records it step by step, and `estimate` predicts how long it will take.

`clew.problems` has ready-made solvers, and `clew.study` compares search strategies.
"""

import importlib
import sys

import clew.moved as _moved

__version__ = "0.2.0"

sys.meta_path.append(_moved.Finder())

TYPE_CHECKING = False  # importing it from typing would take longer than all the rest
if TYPE_CHECKING:
    from clew.functions.fast import fast as fast
    from clew.functions.running import run as run
    from clew.public import *  # noqa: F403
else:
    _ON_LLVM = {"fast": "clew.functions.fast", "run": "clew.functions.running"}  # no other name needs it at once
    # A plain search needs only these, so they load without the rest of `public`.
    _APART = {
        **_ON_LLVM,
        **dict.fromkeys(("count", "maximize", "minimize", "solutions", "solve"), "clew.api"),
        "Problem": "clew.core.problem",
        "bits": "clew.native.primitives",
    }

    def __getattr__(name: str) -> object:
        """The names load on first use, so that the command can take charge of Ctrl-C before any slow import."""
        if name in _APART:
            globals()[name] = getattr(importlib.import_module(_APART[name]), name)
        elif name in _moved.MOVED:
            importlib.import_module(f"clew.{name}")
        elif name == "__all__" or not (name.startswith("_") or name == "public"):
            public = importlib.import_module("clew.public")
            globals().update({offered: getattr(public, offered) for offered in public.__all__})
            globals()["__all__"] = [*public.__all__, *_ON_LLVM]
        if name not in globals():
            raise AttributeError(f"module 'clew' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *globals()})
