"""Optional dependencies."""

import importlib
from typing import Any

from clew.errors import InputError


def require(module: str, extra: str, purpose: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f"{purpose} needs {module}. In clew's folder, run: pip install '.[{extra}]' (or: pip install {module})"
        ) from None
