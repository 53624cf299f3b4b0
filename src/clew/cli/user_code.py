"""Loading `FILE.py:CLASS`, and showing the errors that come from it."""

import ast
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import typer

import clew
from clew.cli.output import BAD_INPUT
from clew.engine.hooks import Hooks
from clew.errors import InputError


def load_problem(target: str, words: list[str]) -> clew.Problem:
    """An instance of the class, made with the words as its arguments."""
    file, _, name = target.rpartition(":") if not target.endswith(".py") and ":" in target else (target, "", "")
    maker = _find(load_module(file), file, name)
    arguments, keywords = _arguments(words)
    try:
        inspect.signature(maker).bind(*arguments, **keywords)
    except TypeError as error:
        raise InputError(f"{file}: {maker.__name__}{inspect.signature(maker)}: {error}") from None
    problem: clew.Problem = maker(*arguments, **keywords)
    try:
        Hooks(problem, weighted=False)
    except TypeError as error:
        raise InputError(f"{file}: {error}") from None
    return problem


def load_module(file: str) -> ModuleType:
    """Run a file as a module. As for a script, its folder is searched for imports."""
    path = Path(file)
    try:
        code = compile(path.read_bytes(), file, "exec")
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except (SyntaxError, ValueError) as error:
        line = f", line {error.lineno}" if getattr(error, "lineno", None) else ""  # type: ignore[union-attr]
        raise InputError(f"{file}{line}: not valid Python: {error.args[0]}") from None
    module = ModuleType(f"clew_user_{path.stem}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.resolve().parent))
    exec(code, vars(module))
    return module


def _find(module: ModuleType, file: str, name: str) -> Any:
    problems = [
        key
        for key, it in vars(module).items()
        if isinstance(it, type) and issubclass(it, clew.Problem) and it.__module__ == module.__name__
    ]
    name = name or (problems[0] if len(problems) == 1 else "")
    if callable(found := vars(module).get(name)):
        return found
    has = f"it has {', '.join(problems)}" if problems else "it has no subclass of clew.Problem"
    raise InputError(f"{file}: {f'there is no class {name}' if name else 'name a class, as FILE.py:CLASS'}; {has}")


def _arguments(words: list[str]) -> tuple[list[Any], dict[str, Any]]:
    arguments, keywords = [], {}
    for word in words:
        if word.startswith("--"):
            raise InputError(f"there is no option {word}; give the class's own arguments as VALUE or NAME=VALUE")
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            keywords[name] = _literal(value)
        else:
            arguments.append(_literal(word))
    return arguments, keywords


def _literal(word: str) -> Any:
    try:
        return ast.literal_eval(word)
    except (SyntaxError, ValueError, TypeError):
        return word


@contextmanager
def showing_user_errors() -> Iterator[None]:
    """Print an exception from the user's code with their frames, and without clew's."""
    try:
        yield
    except (InputError, clew.CompileError, clew.DepthLimitError, typer.Exit, BrokenPipeError):
        raise
    except Exception as error:
        shown = traceback.TracebackException.from_exception(error)
        package = Path(clew.__file__).parent
        shown.stack[:] = [
            it for it in shown.stack if package not in Path(it.filename).parents and "contextlib" not in it.filename
        ]
        print("".join(shown.format()), end="", file=sys.stderr)
        raise typer.Exit(BAD_INPUT) from None
