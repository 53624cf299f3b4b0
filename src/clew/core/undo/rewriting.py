"""A copy of a function in which each store, subscript and call goes through a `Journal`."""

import ast
import inspect
import linecache
import warnings
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from clew.native.bytecode import nested_codes

MARK = "clew's journal: "  # with a name, a constant that stands for that member of the journal
# These reach variables that the journal can't see, catch its signal to give up, or call what they don't name.
REFUSED = (ast.Global, ast.Nonlocal, ast.Try, ast.TryStar, ast.With, ast.Match, ast.Import, ast.ImportFrom)
MAKERS = (ast.List, ast.Set, ast.Dict, ast.ListComp, ast.SetComp, ast.DictComp, ast.BinOp)
ON_CONTAINERS = (ast.Add, ast.Sub, ast.Mult, ast.BitAnd, ast.BitOr, ast.BitXor)
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Unjournalled(BaseException):
    """The code is about to do something that the journal couldn't take back."""


def rewritten(function: FunctionType, journal: Any) -> FunctionType:
    code = _rewritten_code(function.__code__, "".join(linecache.getlines(function.__code__.co_filename)))
    if code.co_flags & inspect.CO_VARKEYWORDS:  # a new dict, which the journal would take for an old one
        raise Unjournalled
    twin = FunctionType(_bound(code, journal), function.__globals__, None, function.__defaults__, function.__closure__)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


@lru_cache(256)
def _rewritten_code(code: CodeType, source: str) -> CodeType:
    """The whole file is compiled, so that names resolve as they did. It may have been edited since it was loaded."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(source)
            if _counterpart(code, tree) != code:
                raise Unjournalled
            [definition] = [node for node in ast.walk(tree) if _defines(node, code)]
            definition.body = _Rewriter().visit(ast.Module(definition.body, [])).body  # type: ignore[attr-defined]
            return _counterpart(code, ast.fix_missing_locations(tree))
        except (SyntaxError, ValueError, RecursionError):
            raise Unjournalled from None


def _counterpart(code: CodeType, tree: ast.Module) -> CodeType:
    codes = nested_codes(compile(tree, code.co_filename, "exec", dont_inherit=True))
    [found] = [other for other in codes if (other.co_name, other.co_firstlineno) == (code.co_name, code.co_firstlineno)]
    return found


def _defines(node: ast.AST, code: CodeType) -> bool:
    if not (isinstance(node, ast.FunctionDef) and node.name == code.co_name):
        return False
    return min([node.lineno, *(part.lineno for part in node.decorator_list)]) == code.co_firstlineno


def _bound(constant: Any, journal: Any) -> Any:
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=tuple(_bound(inner, journal) for inner in constant.co_consts))
    is_mark = type(constant) is str and constant.startswith(MARK)
    return getattr(journal, constant.removeprefix(MARK)) if is_mark else constant


def _call(member: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Constant(MARK + member), list(arguments), [])


def _target(member: str, owner: ast.expr, key: ast.expr, original: ast.Attribute | ast.Subscript) -> ast.AST:
    """A subscript can stand wherever a target can, and Python works out its parts in the same order."""
    target = ast.Subscript(ast.Constant(MARK + member), ast.Tuple([owner, key], ast.Load()), original.ctx)
    return ast.copy_location(target, original)


def _is_a_number(node: ast.AST) -> bool:
    """Or at any rate no list, set or dict. Arithmetic is too common for a call of the journal each time."""
    if isinstance(node, ast.BinOp):
        sides = _is_a_number(node.left), _is_a_number(node.right)
        return not isinstance(node.op, ON_CONTAINERS) or (all if isinstance(node.op, ast.Mult) else any)(sides)
    return isinstance(node, ast.Constant)


class _Rewriter(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        is_target = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if isinstance(node, REFUSED + DEFINITIONS) or (is_target and isinstance(node, ast.Starred)):
            raise Unjournalled
        super().generic_visit(node)
        if isinstance(node, MAKERS) and not (is_target or _is_a_number(node)):
            return ast.copy_location(_call("made", node), node)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return node
        if node.attr.startswith("__") or isinstance(node.ctx, ast.Del):  # the first may be mangled
            raise Unjournalled
        return _target("attributes", node.value, ast.Constant(node.attr), node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            return ast.copy_location(_call("read", node.value, node.slice), node)
        return _target("items", node.value, node.slice, node)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if not isinstance(node.target, ast.Name):
            return node
        return [ast.copy_location(ast.Expr(_call("touch", ast.Name(node.target.id, ast.Load()))), node), node]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if any(word.arg in (None, "key") and not isinstance(word.value, ast.Lambda) for word in node.keywords):
            raise Unjournalled  # a built-in would call the function as it was written
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id == "super":  # which looks at its caller's frame
            return node
        node.func, node.args = ast.Constant(MARK + "call"), [node.func, *node.args]
        return node
