"""Packing a search for a process that may lack the user's files."""

import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from clew.errors import InputError

INSTALLED = [
    Path(__file__).parents[2],
    *(Path(sysconfig.get_path(it)) for it in ("stdlib", "platstdlib", "purelib", "platlib")),
]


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

    already = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as registered:
        for name, module in list(sys.modules.items()):
            if name not in already and is_the_users(module) and module.__name__ == name:
                cloudpickle.register_pickle_by_value(module)
                registered.callback(cloudpickle.unregister_pickle_by_value, module)
        yield pack


def is_the_users(module: Any) -> bool:
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    if not (isinstance(file, str) and file.endswith(".py")):
        return False
    return not (
        {"site-packages", "dist-packages"} & set(Path(file).parts) or any(map(Path(file).is_relative_to, INSTALLED))
    )
