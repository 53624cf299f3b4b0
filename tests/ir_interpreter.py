"""Runs the reader's IR on real Python values, so that it can be compared with the function that it came from."""

import builtins
import importlib
import inspect
from types import CellType, FunctionType

from clew.compiler.ir import Constant
from clew.compiler.read.reader import read
from clew.compiler.read.syntax import UNBOUND

DISPLAYS = {
    "tuple": tuple,
    "list": list,
    "set": set,
    "dict": lambda args: dict(zip(args[::2], args[1::2], strict=True)),
    "slice": lambda args: slice(*args),
}


class Interpreter:
    def __init__(self):
        self.handling = None

    def wrap(self, function):
        """A callable that interprets `function`, and any function that it defines."""
        ir = read(function.__code__)
        # `inspect` renames the argument `.0` of a comprehension, so arguments are matched by position.
        signature = inspect.signature(function)
        order = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
        names = sorted(signature.parameters, key=lambda name: signature.parameters[name].kind in order)

        def call(*args, **kwargs):
            bound = signature.bind(*args, **kwargs)
            bound.apply_defaults()
            values = [*(bound.arguments[name] for name in names), *(function.__closure__ or ())]
            steps = self.run(ir, dict(zip(ir.parameters, values, strict=True)), function.__globals__)
            try:
                next(steps)
            except StopIteration as stop:
                return stop.value
            return steps  # it has reached `start`

        return call

    def run(self, ir, registers, namespace):
        block, error = ir.entry, None
        while True:
            try:
                for op in block.ops:
                    args = [it.value if isinstance(it, Constant) else registers[it] for it in op.args]
                    match op.name:
                        case "start":
                            yield
                        case "yield":
                            yield args[0]
                        case "return":
                            return args[0]
                        case "jump":
                            block = op.exits[0]
                        case "branch":
                            block = op.exits[0 if args[0] else 1]
                        case "next":
                            try:
                                registers[op.targets[0]] = next(args[0])
                                block = op.exits[0]
                            except StopIteration as stop:
                                returned, block = stop.value, op.exits[1]
                        case "returned":
                            registers[op.targets[0]] = returned
                        case "caught":
                            registers[op.targets[0]] = error
                        case "unpack":
                            registers.update(zip(op.targets, unpack(args[0], len(op.targets), op.detail), strict=True))
                        case _:
                            result = self.evaluate(op.name, op.detail, args, namespace)
                            registers.update(dict.fromkeys(op.targets, result))
            except Exception as raised:
                if block.handler is None:
                    raise
                block, error = block.handler, raised

    def evaluate(self, name, detail, args, namespace):
        match name, *args:
            case "copy", value:
                return value
            case "check", value:
                if value is UNBOUND:
                    raise UnboundLocalError(detail)
            case ("global",):
                return namespace[detail] if detail in namespace else getattr(builtins, detail)
            case "set_global", value:
                namespace[detail] = value
            case ("import",):
                return importlib.import_module(detail)
            case "cell", value:
                return CellType() if value is UNBOUND else CellType(value)
            case "cell_get", cell:
                if cell == CellType():
                    raise NameError(detail)
                return cell.cell_contents
            case "cell_set", cell, value:
                cell.cell_contents = value
            case "function", *_:
                return self.wrap(define(detail, args, namespace))
            case "attribute" | "method", owner:
                return getattr(owner, detail)
            case "set_attribute", owner, value:
                setattr(owner, detail, value)
            case "invoke", method, _, *rest:
                return apply(method, rest, detail[1])
            case "call", function, *rest:
                return apply(function, rest, detail)
            case "call_spread", function, iterable, *rest:
                return apply(function, [*iterable, *rest], detail)
            case ("handling",):
                return self.handling
            case "set_handling", error:
                self.handling = error
            case "raise" | "reraise", error:
                raise error
            case "raise", error, cause:
                raise error from cause
            case _:
                return DISPLAYS[name](args)
        return None


def apply(function, args, keywords):
    split = len(args) - len(keywords)
    named = {}
    for name, value in zip(keywords, args[split:], strict=True):
        named |= value if name.startswith("**") else {name: value}
    return function(*args[:split], **named)


def define(definition, args, namespace):
    cells = len(definition.code.co_freevars)
    keywords = cells + definition.defaults
    function = FunctionType(definition.code, namespace, None, tuple(args[cells:keywords]), tuple(args[:cells]))
    function.__kwdefaults__ = dict(zip(definition.keyword_defaults, args[keywords:], strict=True))
    return function


def unpack(iterable, number, star):
    items = list(iterable)
    if star is not None and len(items) >= number - 1:
        rest = slice(star, len(items) - (number - 1 - star))
        items[rest] = [items[rest]]
    elif len(items) != number:
        raise ValueError("wrong number of values to unpack")
    return items
