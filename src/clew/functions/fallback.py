"""Running the user's own function, when compiled code can't or shouldn't."""

import inspect
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any


def homes(wrapper: Any, plain: FunctionType, args: tuple[Any, ...]) -> list[Callable[[Any], None]]:
    """A setter for each name through which the function's calls of itself would go to its wrapper."""
    name, found = plain.__name__, list[Callable[[Any], None]]()
    if plain.__globals__.get(name) is wrapper:
        found.append(partial(plain.__globals__.__setitem__, name))
    if name in plain.__code__.co_freevars and plain.__closure__:
        cell = plain.__closure__[plain.__code__.co_freevars.index(name)]
        if cell.cell_contents is wrapper:
            found.append(partial(setattr, cell, "cell_contents"))
    if args and name in plain.__code__.co_names:
        found += [partial(setattr, base, name) for base in type(args[0]).__mro__ if vars(base).get(name) is wrapper]
    return found


def call_directly(
    wrapper: Any, function: Any, plain: FunctionType, args: tuple[Any, ...], keywords: dict[str, Any]
) -> Any:
    """While it runs, its name means the function itself. So it has its own speed, and its own depth of recursion.

    A generator runs after the call has returned, so there the name stays with the function.
    """
    setters = homes(wrapper, plain, args)
    for setter in setters:
        setter(function)
    try:
        return function(*args, **keywords)
    finally:
        for setter in () if inspect.isgeneratorfunction(plain) else setters:
            setter(wrapper)
