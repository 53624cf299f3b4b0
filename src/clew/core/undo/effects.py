"""What a function may change, read from its bytecode. It may say too much, and never too little.

A value is known by the name under which it was found, and by how many subscripts lie between. `self.rows[r].add(d)`
changes something one subscript below `rows`. A value that is stored, returned or passed on is lost from sight, so
all that it holds counts as changed. An instruction that is not listed here loses sight of the whole stack.
"""

import dis
import inspect
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from clew.native.bytecode import instructions, nested_codes

FAR = 8  # subscripts: any number of them

# Methods and attributes of containers and arrays, by what they do to their owner.
LOOKING = {"count", "index", "isdisjoint", "issubset", "issuperset", "shape", "size", "ndim", "dtype"}
GIVING_MEMBERS = {"get", "keys", "values", "items", "copy", "union", "intersection", "difference", "tolist", "item"}
CHANGING = {"append", "appendleft", "add", "discard", "remove", "clear", "insert", "extend", "reverse", "fill"}
# Built-in functions that change no argument. The first kind keeps nothing of it, and the second only its members.
MEASURING = {"len", "bool", "int", "float", "str", "repr", "print", "isinstance", "range"}
ITERATING = {"sum", "any", "all", "list", "tuple", "set", "frozenset", "sorted", "reversed", "enumerate", "zip"}
PICKING = {"min", "max"}  # as ITERATING, when there is one argument
BUILT_IN = MEASURING | ITERATING | PICKING

LOADS = {"LOAD_FAST", "LOAD_FAST_CHECK", "LOAD_FAST_BORROW", "LOAD_FAST_AND_CLEAR", "LOAD_DEREF", "LOAD_CLOSURE"}
PAIRED = {
    "LOAD_FAST_LOAD_FAST": ("LOAD_FAST", "LOAD_FAST"),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": ("LOAD_FAST", "LOAD_FAST"),
    "STORE_FAST_LOAD_FAST": ("STORE_FAST", "LOAD_FAST"),
    "STORE_FAST_STORE_FAST": ("STORE_FAST", "STORE_FAST"),
}
IDLE = {"NOP", "RESUME", "PRECALL", "KW_NAMES", "EXTENDED_ARG", "NOT_TAKEN", "MAKE_CELL", "COPY_FREE_VARS"}
# Instructions that only look at their operands, and that keep them or a part of them, by how many values they give.
TESTS = {"COMPARE_OP": 1, "IS_OP": 1, "CONTAINS_OP": 1, "UNARY_NOT": 1, "TO_BOOL": 1, "PUSH_NULL": 1}
TESTS |= {"LOAD_SMALL_INT": 1, "POP_TOP": 0, "POP_ITER": 0, "END_FOR": 0, "DELETE_FAST": 0}
KEEPS = {"BUILD_LIST": 1, "BUILD_SET": 1, "BUILD_MAP": 1, "MAKE_FUNCTION": 1, "SET_FUNCTION_ATTRIBUTE": 1}
KEEPS |= {"LIST_APPEND": 0, "SET_ADD": 0, "MAP_ADD": 0, "UNARY_NEGATIVE": 1, "UNARY_INVERT": 1, "YIELD_VALUE": 1}
ENDINGS = {"RETURN_VALUE", "RETURN_CONST", "RAISE_VARARGS", "RERAISE"}
GOTOS = {"JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"}


class Use(NamedTuple):
    """Of what is found under one name. Containers from `first` subscripts down may change, and none below `last` is
    touched. An array may change if it has more than `axes` axes, since a subscript may then give a view of it.
    """

    first: int = FAR
    last: int = 0
    axes: int = FAR

    def joined(self, other: "Use") -> "Use":
        return Use(min(self.first, other.first), max(self.last, other.last), min(self.axes, other.axes))


class Place(NamedTuple):
    name: str
    steps: int = 0
    axes: int = 0


Value = frozenset[Place]  # wherever it may have come from
# No variable has these names.
UNKNOWN, SELF, SLICE = (frozenset({Place(name)}) for name in ("?", "?self", "?slice"))
TUPLE, BUILTINS = "?tuple", "?builtins."


@dataclass
class Effects:
    uses: dict[str, Use] = field(default_factory=dict)  # by the name of an attribute, a global or a captured variable
    attributes: set[str] = field(default_factory=set)  # that it reads or assigns
    stores: set[str] = field(default_factory=set)  # attributes that it assigns or deletes, on any object
    own_stores: set[str] = field(default_factory=set)  # likewise, on its first argument alone
    globals: set[str] = field(default_factory=set)
    rebound: set[str] = field(default_factory=set)  # globals and captured variables that it assigns or deletes
    imports: set[str] = field(default_factory=set)


@lru_cache(1024)
def effects_of(code: CodeType, shadowed: frozenset[str]) -> Effects:
    """With the functions that are nested in it. `shadowed` are the names in BUILT_IN that its module has rebound."""
    return _Reader(code, shadowed).read()


class _Reader:
    """Runs the code on values that stand for their origins. Variables of one name are taken to be one variable."""

    def __init__(self, code: CodeType, shadowed: frozenset[str]) -> None:
        self.effects, self.codes, self.built_in = Effects(), list(nested_codes(code)), BUILT_IN - shadowed
        self.captured = code.co_freevars
        self.variables = {name: frozenset({Place(name)}) for name in self.captured}
        for inner in self.codes:
            given = inspect.getargs(inner)
            for place, name in enumerate(filter(None, [*given.args, given.varargs, given.varkw])):
                self.assign(name, SELF if inner is code and place == 0 and code.co_argcount else UNKNOWN)
        self.stack: list[Value] = []

    def read(self) -> Effects:
        known = None
        while known != self.variables:
            known = dict(self.variables)
            for code in self.codes:
                self.run(code)
        return self.effects

    def run(self, code: CodeType) -> None:
        steps = instructions(code)
        places = {step.offset: place for place, step in enumerate(steps)}
        # What lies on the stack below a handler also reaches its uses by the way on which nothing is raised.
        handlers = dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]
        pending = [(places[entry.target], [UNKNOWN] * (entry.depth + entry.lasti + 1)) for entry in handlers]
        pending.append((0, []))
        seen: dict[int, list[Value]] = {}
        while pending:
            place, stack = pending.pop()
            if place in seen:
                if len(stack) != len(seen[place]):
                    self.lose(*stack)
                    continue
                stack = list(map(frozenset.union, stack, seen[place]))
                if stack == seen[place]:
                    continue
            seen[place], step = stack, steps[place]
            ways = [] if step.opname in GOTOS else [(place + 1, False)]
            for onward, jumps in ways + ([(places[step.argval], True)] if step.opcode in dis.hasjrel else []):
                self.stack = list(stack)
                self.execute(step, dis.stack_effect(step.opcode, step.arg, jump=jumps))
                if step.opname not in ENDINGS and onward < len(steps):
                    pending.append((onward, self.stack))

    def execute(self, step: dis.Instruction, growth: int) -> None:
        name, count, stack = step.opname, step.arg or 0, self.stack
        if name in IDLE or self.access(name, step.argval, growth) or self.subscript(step, growth):
            return
        if name in PAIRED:
            for single, variable in zip(PAIRED[name], step.argval, strict=True):
                self.access(single, variable, 0)
        elif name == "LOAD_CONST":
            stack.append(_constant(step.argval))
        elif name == "COPY" and count <= len(stack):
            stack.append(stack[-count])
        elif name == "SWAP" and count <= len(stack):
            stack[-1], stack[-count] = stack[-count], stack[-1]
        elif name in ("CALL", "CALL_KW"):
            self.call(self.take(2 + count + (name == "CALL_KW")))
        elif name == "BINARY_OP":
            left, right = self.take(2)
            self.operate(left, right, in_place=step.argrepr.endswith("="))
        elif name in TESTS or ("JUMP" in name and growth <= 0):
            self.take(TESTS.get(name, 0) - growth)
            stack += [UNKNOWN] * TESTS.get(name, 0)
        elif name in KEEPS:
            self.lose(*self.take(KEEPS[name] - growth))
            stack += [UNKNOWN] * KEEPS[name]
        else:
            self.note(name, step.argval)
            self.lose(*stack)
            stack[:] = [UNKNOWN] * (len(stack) + growth)

    def note(self, operation: str, name: str) -> None:
        """The rarer ways to reach something by its name."""
        if operation in ("LOAD_SUPER_ATTR", "IMPORT_FROM"):
            self.effects.attributes.add(name)
        elif operation in ("LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            self.effects.globals.add(name)
        else:
            if operation == "IMPORT_NAME":
                self.effects.imports.add(name)
            elif operation == "MATCH_CLASS":
                self.effects.attributes.add("__match_args__")
            return
        self.lose(frozenset({Place(name)}))

    def access(self, operation: str, name: str, growth: int) -> bool:
        """Carry out an instruction on a variable or an attribute. False if it is none."""
        effects = self.effects
        if operation in LOADS:
            self.stack.append(self.variables.get(name, frozenset()))
        elif operation in ("STORE_FAST", "STORE_DEREF", "DELETE_DEREF"):
            [value] = [UNKNOWN] if operation == "DELETE_DEREF" else self.take(1)
            self.assign(name, value)
            if operation != "STORE_FAST" and name in self.captured:
                effects.rebound.add(name)
                self.lose(value)
        elif operation == "LOAD_GLOBAL":
            effects.globals.add(name)
            self.stack += [frozenset({Place(BUILTINS + name if name in self.built_in else name)})] * growth
        elif operation in ("STORE_GLOBAL", "DELETE_GLOBAL"):
            effects.globals.add(name)
            effects.rebound.add(name)
            self.lose(*self.take(-growth))
        elif operation in ("LOAD_ATTR", "LOAD_METHOD"):
            [owner] = self.take(1)
            effects.attributes.add(name)
            if name in CHANGING:
                self.change(owner)
            elif name not in LOOKING:
                self.lose(self.members(owner) if name in GIVING_MEMBERS else owner)
            self.stack += [frozenset({Place(name)})] * (growth + 1)
        elif operation in ("STORE_ATTR", "DELETE_ATTR"):
            *stored, owner = self.take(-growth)
            effects.attributes.add(name)
            (effects.own_stores if owner <= SELF else effects.stores).add(name)
            self.lose(*stored)
            self.change(owner)
        else:
            return False
        return True

    def subscript(self, step: dis.Instruction, growth: int) -> bool:
        """Carry out an instruction that makes or uses an index, or takes a container apart. False if it is none."""
        name, count, stack = step.opname, step.arg or 0, self.stack
        if name == "BINARY_SUBSCR" or (name == "BINARY_OP" and step.argrepr == "[]"):
            owner, index = self.take(2)
            self.lose(index)  # a defaultdict may keep it
            axes = min((place.axes if place.name == TUPLE else 1 for place in index), default=1)
            stack.append(self.members(owner, axes) | (owner if index & SLICE else frozenset()))
        elif name == "BINARY_SLICE":
            stack.append(self.take(3)[0])
        elif name in ("STORE_SUBSCR", "STORE_SLICE", "DELETE_SUBSCR"):
            operands = self.take(-growth)
            self.change(operands.pop(name != "DELETE_SUBSCR"))
            self.lose(*operands)
        elif name == "BUILD_SLICE":
            self.take(count)
            stack.append(SLICE)
        elif name == "BUILD_TUPLE":
            members = self.take(count)
            is_slicing = any(member & SLICE for member in members)
            self.lose(*members)
            stack.append(SLICE if is_slicing else frozenset({Place(TUPLE, 0, count)}))
        elif name == "GET_ITER":  # an iterator stands for what it gives
            stack.append(self.members(self.take(1)[0]))
        elif name == "FOR_ITER" and stack:
            stack[-1:] = stack[-1:] * (1 + growth)
        elif name == "UNPACK_SEQUENCE":
            stack += [self.members(self.take(1)[0])] * count
        else:
            return False
        return True

    def call(self, operands: list[Value]) -> None:
        callees, arguments = operands[0] | operands[1], operands[2:]
        names = {place.name.removeprefix(BUILTINS) if place.name.startswith(BUILTINS) else "" for place in callees}
        if names <= MEASURING:
            for argument in arguments:
                self.members(argument)
        elif names <= ITERATING - {"sum"} or (names <= PICKING | {"sum"} and len(arguments) == 1):
            self.lose(*map(self.members, arguments))
        else:
            self.lose(*operands)
        self.stack.append(UNKNOWN)

    def operate(self, left: Value, right: Value, in_place: bool) -> None:
        """The result may hold the members of either operand."""
        self.lose(self.members(left), self.members(right))
        if in_place:
            self.change(left)
        self.stack.append(left | UNKNOWN if in_place else UNKNOWN)

    def take(self, count: int) -> list[Value]:
        return [self.stack.pop() if self.stack else UNKNOWN for _ in range(count)][::-1]

    def assign(self, name: str, value: Value) -> None:
        self.variables[name] = self.variables.get(name, frozenset()) | value

    def members(self, value: Value, axes: int = 1) -> Value:
        found = frozenset(
            Place("?") if name.startswith("?") else Place(name, min(steps + 1, FAR - 1), min(before + axes, FAR - 1))
            for name, steps, before in value
        )
        for place in found:
            self.record(place, Use(last=place.steps if place.steps < FAR - 1 else FAR))
        return found

    def change(self, value: Value) -> None:
        for place in value:
            self.record(place, Use(place.steps, place.steps, 0))

    def lose(self, *values: Value) -> None:
        for place in (place for value in values for place in value):
            self.record(place, Use(place.steps, FAR, place.axes))

    def record(self, place: Place, use: Use) -> None:
        if not place.name.startswith("?"):
            self.effects.uses[place.name] = use.joined(self.effects.uses.get(place.name, Use()))


def _constant(value: object) -> Value:
    """As an index. None and `...` keep the axes of an array, as a slice does."""
    members = value if isinstance(value, tuple) else (value,)
    if any(member is None or member is ... or isinstance(member, slice) for member in members):
        return SLICE
    return frozenset({Place(TUPLE, 0, len(members))})
