"""clew: write choose, explore, undo in plain Python and run it at the speed of C."""

import importlib

__version__ = "0.1.0"

TYPE_CHECKING = False  # importing it from typing would take longer than all the rest
if TYPE_CHECKING:
    from clew.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """The names load on first use, so that the command can take charge of Ctrl-C before any slow import."""
        if name == "__all__" or not (name.startswith("_") or name == "public"):
            public = importlib.import_module("clew.public")
            globals().update({it: getattr(public, it) for it in ("__all__", *public.__all__)})
        if name not in globals():
            raise AttributeError(f"module 'clew' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*__getattr__("__all__"), *globals()})
