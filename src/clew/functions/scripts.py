"""Runs a script with `clew.fast` on its recursive functions. The file is not touched: only its syntax tree is."""

import ast
import builtins
import os
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar

from clew.compiler import flow
from clew.compiler.entering import Meter
from clew.compiler.obstacles import Obstacle
from clew.functions.economy import Economy
from clew.functions.fast import Fast, leave_out


def _say(message: str) -> None:
    print(f"clew: {message}", file=sys.stderr)


class _Reporting(Fast):
    """The user chose none of these, so even a small loss counts. All that one `def` makes share what they learn."""

    TRIFLE = 0.0
    _learnt: ClassVar[dict[int, tuple[Economy, set[str]]]] = {}

    def __init__(self, function: Any, is_recursive: bool) -> None:
        super().__init__(function, None)
        self.is_recursive = is_recursive
        self.economy, self.told = self._learnt.setdefault(id(self.plain.__code__), (self.economy, self.told))

    def new_meter(self) -> Meter:
        return _Announcing(self)

    def note_refused(self, obstacles: list[Obstacle]) -> None:
        if self.is_recursive:  # otherwise the recursive function inside it gets its turn
            super().note_refused(obstacles)

    def tell(self, message: str) -> None:
        if message not in self.told:
            self.told.add(message)
            _say(message)


class _Announcing(Meter):
    def __init__(self, fast: _Reporting) -> None:
        self._fast = fast

    def compiled_in(self, seconds: float) -> None:
        super().compiled_in(seconds)
        plain = self._fast.plain
        self._fast.tell(f"compiled {plain.__qualname__}, at line {plain.__code__.co_firstlineno}")


def make_fast(function: Any) -> Any:
    return _Reporting(function, True).wrapper


def make_outer_fast(function: Any) -> Any:
    return _Reporting(function, False).wrapper


leave_out(make_fast, make_outer_fast)


def _own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Not those inside the functions that it defines."""
    for child in ast.iter_child_nodes(scope):
        yield child
        if not isinstance(child, ast.FunctionDef):
            yield from _own_nodes(child)


def recursive_definitions(tree: ast.Module) -> tuple[list[ast.FunctionDef], list[ast.FunctionDef]]:
    """The functions that may call themselves, going by names, and the others that have one of those inside."""
    definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    methods = {node for cls in ast.walk(tree) if isinstance(cls, ast.ClassDef) for node in cls.body}
    parents = {
        child: scope
        for scope in (tree, *definitions)
        for child in _own_nodes(scope)
        if isinstance(child, ast.FunctionDef)
    }

    def named(node: ast.AST, scope: ast.AST) -> list[ast.FunctionDef]:
        if isinstance(node, ast.Attribute) and not (
            isinstance(node.value, ast.Call) and ast.unparse(node.value.func) == "super"
        ):
            return [definition for definition in definitions if definition in methods and definition.name == node.attr]
        if not (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)):
            return []
        found = [
            definition
            for definition in definitions
            if parents[definition] is scope and definition.name == node.id and definition not in methods
        ]
        return found or (named(node, parents[scope]) if scope in parents else [])

    callees = {
        scope: [definition for node in _own_nodes(scope) for definition in named(node, scope)] for scope in definitions
    }
    recursive = [
        definition for definition in flow.on_cycles(definitions, callees.__getitem__) if _can_be_wrapped(definition)
    ]
    around = flow.reachable(
        recursive, lambda inner: [outer] if isinstance(outer := parents[inner], ast.FunctionDef) else []
    )
    return recursive, [
        definition for definition in around if definition not in recursive and _can_be_wrapped(definition)
    ]


def _can_be_wrapped(definition: ast.FunctionDef) -> bool:
    return not definition.name.startswith("__") or not definition.name.endswith("__")


def _decorate(definition: ast.FunctionDef, name: str) -> None:
    """Outside a cache, so that the cache is compiled too, and inside anything else."""
    decorators = definition.decorator_list
    place = len(decorators)
    while place and ast.unparse(decorators[place - 1]).partition("(")[0].endswith(("lru_cache", "cache")):
        place -= 1
    decorators.insert(place, ast.copy_location(ast.Name(name, ast.Load()), decorators[0] if decorators else definition))


def run_script(path: Path, args: list[str]) -> None:
    """As `python PATH ARGS` would. An exception is shown without clew's frames, and the exit status is then 1."""
    file = os.path.abspath(path)
    source = path.read_bytes()
    main = ModuleType("__main__")
    vars(main).update(__file__=file, __builtins__=builtins)
    try:
        tree = ast.parse(source, file)
        recursive, around = recursive_definitions(tree)
        for definitions, decorator in ((recursive, make_fast), (around, make_outer_fast)):
            name = f"__clew_{decorator.__name__}__"
            setattr(builtins, name, decorator)
            for definition in definitions:
                _decorate(definition, name)
        if not recursive:
            _say(f"{path} has no recursive function, so all of it runs in Python")
        sys.argv, sys.path[0], sys.modules["__main__"] = (
            [str(path), *args],
            os.path.dirname(os.path.realpath(file)),
            main,
        )
        exec(compile(tree, file, "exec", dont_inherit=True), vars(main))
    except BrokenPipeError:
        raise
    except Exception as error:
        shown = traceback.TracebackException.from_exception(error)
        ours = os.path.dirname(os.path.dirname(__file__)) + os.sep
        shown.stack[:] = [
            frame for frame in shown.stack if not frame.filename.startswith(ours) and frame.filename != ast.__file__
        ]
        print("".join(shown.format()), end="", file=sys.stderr)
        raise SystemExit(1) from None
