"""Packing a search for a process that may lack the user's files."""

import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from clew.errors import InputError

PACKAGE = Path(__file__).parents[2]


def packed(value: Any) -> bytes:
    with packer() as pack:
        return pack(value)


@contextmanager
def packer() -> Iterator[Callable[[Any], bytes]]:
    """Classes and functions of installed packages go by name. All others go whole."""
    import cloudpickle

    def pack(value: Any) -> bytes:
        try:
            return bytes(cloudpickle.dumps(value))
        except Exception as error:
            raise InputError(f"the problem can't be sent to another process: {error}") from None

    installed = [PACKAGE, *(Path(sysconfig.get_path(it)) for it in ("stdlib", "platstdlib", "purelib", "platlib"))]
    already = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as registered:
        for name, module in list(sys.modules.items()):
            if name not in already and _is_the_users(name, module, installed):
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        yield pack


def _is_the_users(name: str, module: Any, installed: list[Path]) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if not (isinstance(file, str) and file.endswith(".py") and module.__name__ == name):
        return False
    return not (
        {"site-packages", "dist-packages"} & set(Path(file).parts) or any(map(Path(file).is_relative_to, installed))
    )
