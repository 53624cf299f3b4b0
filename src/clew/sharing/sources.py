"""A function's code as text: from its source, which is the same on every Python, and from its bytecode."""

import ast
import linecache
import sys
import warnings
from contextlib import suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from clew.native.bytecode import nested_codes

# Fields of a syntax tree that don't change what a function does.
INERT = {"annotation", "returns", "type_comment", "type_params", "ctx", "kind"}


def bytecode_text(code: CodeType) -> str:
    """It holds for one version of Python."""
    constants = [_constant(constant) for constant in code.co_consts]
    names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
    arguments = code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount
    return ascii((sys.implementation.cache_tag, code.co_code, code.co_exceptiontable, constants, names, arguments))


def _constant(value: Any) -> Any:
    if isinstance(value, frozenset):
        return sorted(map(ascii, value))
    return bytecode_text(value) if isinstance(value, CodeType) else value


def source_text(function: FunctionType) -> str | None:
    """Without comments, layout, docstrings or annotations. None if no source is at hand that gives this very code."""
    code = function.__code__
    for file in (code.co_filename, function.__globals__.get("__file__")):
        for _ in range(2 if isinstance(file, str) else 0):
            with suppress(SyntaxError, ValueError, RecursionError):
                if found := _definitions("".join(linecache.getlines(str(file), function.__globals__)), code):
                    return " ".join(map(_dump, found))
            linecache.checkcache(file)
    return None


def _definitions(source: str, code: CodeType) -> list[ast.AST]:
    """A lambda comes with those around it on its line."""
    tree, running = _parsed(source), bytecode_text(code)
    for statement in (node for node in tree.body if _first_line(node) <= code.co_firstlineno <= (node.end_lineno or 0)):
        # A notebook compiles each statement alone, and that can give other bytecode.
        for unit in (tree, statement):
            if any(
                candidate.co_firstlineno == code.co_firstlineno and bytecode_text(candidate) == running
                for candidate in _codes(unit)
            ):
                return [node for node in ast.walk(statement) if _defines(node, code)]
    return []


@lru_cache(16)
def _parsed(source: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # the user had them when the file was first read
        return ast.parse(source)


@lru_cache(16)
def _codes(unit: ast.Module | ast.stmt) -> list[CodeType]:
    module = unit if isinstance(unit, ast.Module) else ast.Module([unit], [])
    with warnings.catch_warnings(action="ignore"):
        return list(nested_codes(compile(module, "", "exec", dont_inherit=True)))


def _first_line(node: Any) -> int:
    return int(min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))))


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        return node.name == code.co_name and _first_line(node) == code.co_firstlineno
    if not (isinstance(node, ast.Lambda) and code.co_name == "<lambda>" and node.lineno == code.co_firstlineno):
        return False
    start, end = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return all(start <= (line or 0, first or 0) <= end for line, _, first, last in code.co_positions() if last)


def _dump(node: Any) -> str:
    """`ast.dump` and `ast.unparse` both change from one Python to the next."""
    if isinstance(node, list):
        return f"[{','.join(_dump(child) for child in node if not _is_docstring(child))}]"
    if isinstance(node, ast.JoinedStr):
        parts = (
            ascii(part.value)[1:-1] if isinstance(part, ast.Constant) else f"\0{_dump(part)}\0" for part in node.values
        )
        return f"f({''.join(parts)})"
    if not isinstance(node, ast.AST):
        return ascii(node)
    fields = (
        (name, value)
        for name, value in ast.iter_fields(node)
        if name not in INERT and value is not None and value != []
    )
    return f"{type(node).__name__}({','.join(f'{name}={_dump(value)}' for name, value in fields)})"


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)
