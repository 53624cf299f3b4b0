"""Whose code is it: the user's, which may be edited and which other machines lack, or an installed library's?"""

import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

PACKAGE = Path(__file__).parents[1]
INSTALLED = [PACKAGE, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib", "purelib", "platlib"))]


def module_name_of(code: Any) -> str:
    """Of a module, class or function. A wrapper borrows `__module__`, so a function goes by its globals."""
    if isinstance(code, FunctionType):
        return str(code.__globals__.get("__name__"))
    return str(code.__name__ if isinstance(code, ModuleType) else code.__module__)


def is_the_users(code: Any) -> bool:
    """Whether this module, class or function is from a file outside the installed packages, or was typed in."""
    name = module_name_of(code)
    module = code if isinstance(code, ModuleType) else sys.modules.get(name)
    if module is None or name == "__main__":
        return True
    space = vars(module)
    places = [space["__file__"]] if space.get("__file__") else list(space.get("__path__", ()))
    return any(map(is_users_file, places)) if places else space.get("__spec__") is None


def has_users_file(module: Any) -> bool:
    """Checkpoints of version 1 depend on this answer."""
    file = vars(module).get("__file__") if type(module) is ModuleType else None
    return isinstance(file, str) and file.endswith(".py") and is_users_file(file)


@cache
def is_users_file(file: str) -> bool:
    path = Path(file)
    is_installed = {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.is_relative_to, INSTALLED))
    return not (is_installed or file in ("built-in", "frozen") or file.startswith("<frozen"))
