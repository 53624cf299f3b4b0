"""Loading a class from `FILE.py:CLASS`."""

import linecache
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from clew.core.problem import Problem
from clew.errors import InputError
from clew.files import read_bytes

SIZE_LIMIT = 2**24


def split_target(target: str) -> tuple[str, str]:
    """The file, and the class if one is named."""
    file, _, name = target.rpartition(":")
    return (file, name) if file and not target.endswith(".py") else (target, "")


def load_class(target: str) -> Any:
    """The class, or the function that makes a problem. The name may be left out if the file has one problem."""
    file, name = split_target(target)
    return _find(_load_module(file), file, name)


def read_source(file: str) -> bytes:
    """As bytes, since Python has its own rules for their encoding."""
    return read_bytes(Path(file), SIZE_LIMIT)


def _load_module(file: str) -> ModuleType:
    """Run a file as a module. As for a script, its folder is searched for imports."""
    path, source = Path(file), read_source(file)
    try:
        code = compile(source, file, "exec")
    except (RecursionError, MemoryError):
        raise InputError(f"{file}: it is nested more deeply than Python allows") from None
    except (SyntaxError, ValueError) as error:
        line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
        raise InputError(f"{file}{line}: not valid Python: {error.args[0]}") from None
    module = ModuleType(f"clew_user_{path.stem}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.resolve().parent))
    linecache.checkcache(file)  # so that a file that was edited since is read again
    exec(code, vars(module))
    return module


def _find(module: ModuleType, file: str, name: str) -> Any:
    problems = [
        key
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Problem) and value.__module__ == module.__name__
    ]
    name = name or (problems[0] if len(problems) == 1 else "")
    if callable(found := vars(module).get(name)):
        return found
    has = f"it has {', '.join(problems)}" if problems else "it has no subclass of clew.Problem"
    raise InputError(f"{file}: {f'there is no class {name}' if name else 'name a class, as FILE.py:CLASS'}; {has}")
