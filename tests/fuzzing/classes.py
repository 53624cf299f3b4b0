"""Random `Problem` classes with undo="auto", whose hooks are made of the templates for random programs.

Each must search alike compiled and interpreted, and as a search that copies the state before each `choose`.
"""

import ast
import copy
import io
import re
import warnings
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from random import Random
from textwrap import indent
from unittest import mock

import clew
from clew.core.undo import trail
from fuzzing import kinds, programs, statements, trial
from fuzzing.compare import Describer, contrast, data_globals, innermost_line, loaded
from fuzzing.kinds import parse
from fuzzing.templates import Filling, Function, Scope, Unfit, Variable

INT = parse("int")
HEIGHT = 3
FAILING = 0.12
COUNTERS = ("solutions", "nodes", "attempts", "backtracks", "max_depth")
STATISTICS = (*COUNTERS, "status", "solution", "best", "score", "cost")
# The hooks that a class may have for each goal, with their bodies.
EVERY_GOAL = {"allowed": "return `bool` or depth == 0", "viable": "return `bool` or depth < 2"}
HOOKS = {
    "solutions": {"score": "return `int` % 100"},
    "count": {"key": "return `K`", "score": "return `int` % 100"},
    "minimize": {"bound": "return `int` % 5", "key": "return `K`"},
    "maximize": {"bound": "return `int` % 5 * 500"},
}
OPTIONS = ("return [`T`, `T`]", "return `T`, `T`, `T`", "yield `T`\nyield `T`", "return `list T`[:2] or [`T`]")
INT_OPTIONS = ("return range(depth, depth + 2)", "return clew.bits(5 << depth)")
CLASS = """
GOAL = {goal!r}
{top}
class Fuzzed(clew.Problem, undo="auto"):
{methods}
    def complete(self, depth):
        self.visits.append(depth)  # which must outlast each undo
        return depth == {height}
    def accept(self, depth):
        return depth > 0
    def solution(self):
        return {state}
    def {value}(self, depth):
        return sum(place * ord(letter) for place, letter in enumerate({digest})) % 1999
"""
TRIAL = "from fuzzing.classes import copying\ndef main(): copying(Fuzzed(), globals())\ndef arguments(): return [()]"


def program(seed):
    """Return the source of a module, with a class `Fuzzed` and the name of a search for it, `GOAL`."""
    random = Random(seed)
    while True:
        with suppress(Unfit, trial.Unsuitable, RecursionError):
            return Builder(random, list(HOOKS)[seed % len(HOOKS)]).build()


class Builder(programs.Builder):
    """`choose` takes the place of `main`, and attributes that of its parameters."""

    def __init__(self, random, goal):
        super().__init__(random)
        self.goal, self.yields, self.recursive = goal, None, False
        self.globals = self.globals if self.chance(0.4) else []
        stored = [item.kind for item in self.parameters] + [self.kind(), self.kind(), INT]
        self.attributes, assignments = [], ["self.visits = []"]
        for kind in stored:  # a later one may be, or hold, an earlier one
            attribute = Variable(self.name("self.a"), kind, self.main)
            assignments.append(f"{attribute.name} = {self.constant(kind, self.attributes)}")
            self.attributes.append(attribute)
        self.option = Variable("option", random.choice([INT, *self.data()]), self.main)
        self.depth = Variable("depth", INT, self.main)
        self.parameters = [self.depth, self.option, *self.attributes]
        self.methods = {"__init__(self)": "\n".join(assignments)}
        offers = OPTIONS + INT_OPTIONS * (self.option.kind == INT)
        self.hook("options", random.choice(offers))

    def hook(self, name, template):
        """It changes nothing, so that a copy of the state before `choose` is all that a sibling needs."""
        parameters = [self.depth, self.option] if name == "allowed" else [self.depth]
        scope = Scope((*self.globals, *parameters, *self.attributes), Function(), depth=1, pure=True)
        filling = Filling({"T": self.option.kind})
        head = f"{name}(self, {', '.join(item.name for item in parameters)})"
        self.methods[head] = self.fill(template, scope, filling)

    def trial(self, source):
        return trial.run(f"{source}\n{TRIAL}", self.nan)

    def build(self):
        scope = Scope((*self.globals, *self.parameters), self.main)
        draft = programs.Draft(scope, tuple(f"{item.name} = {self.constant(item.kind)}" for item in self.globals))
        for name, template in (EVERY_GOAL | HOOKS[self.goal]).items():
            if self.chance(0.5):
                self.hook(name, template)
        errors, reached = self.trial(self.source(draft))
        if errors:
            raise Unfit
        draft = replace(draft, reached=reached)
        for _ in range(self.random.randint(3, 6)):
            draft = self.grow(draft, self.random.choices((self.declare, self.act, self.change), (1, 2, 4))[0])
        if self.chance(FAILING):
            draft = self.grow(draft, lambda draft: self.act(draft, statements.RISKS), failing=True)
        return ast.unparse(ast.parse(self.source(draft))) + "\n"

    def change(self, draft):
        """A statement that is likely to change a container or an object."""
        table = "\n".join(line for line in statements.SIMPLE.splitlines() if "effect::" in line or "`=T` = " in line)
        grown = self.act(draft, table)
        if not re.match(r"(del |\w+\.\w+\()?\(?(self\.|option\W|G\d)", grown.body[-1]):
            raise Unfit
        return grown

    def source(self, draft):
        choose = "\n".join([*self.main.declarations(), *draft.body, "pass"])
        methods = self.methods | {"choose(self, depth, option)": choose}
        variables = [*self.globals, *self.attributes]
        printable = [item.name for item in variables if kinds.allows("P", item.kind, False)]
        sizes = [f"len({item.name})" for item in variables if item.kind[0] in {"set", "frozenset", *kinds.LIBRARY}]
        source = CLASS.format(
            goal=self.goal,
            top="\n".join(draft.top),
            methods=indent("\n".join(f"def {head}:\n{indent(body, '    ')}" for head, body in methods.items()), "    "),
            height=HEIGHT,
            state=", ".join(["len(self.visits)", *(item.name for item in variables)]),
            value="weight" if self.goal in ("solutions", "count") else "cost",
            digest=" + ".join(f"repr({part})" for part in printable + sizes),
        )
        return "import clew\n" + self.with_definitions(source)


def copying(problem, space):
    """Return the solutions that the class has if `choose` works on a copy. `space` has the module's globals."""
    found, names = [], [name for name in space if re.fullmatch(r"G\d+", name)]

    def copied(value):
        return copy.deepcopy(value, {id(problem.visits): problem.visits})

    def search(state, depth):
        state.score(depth)
        if not state.viable(depth):
            return
        is_leaf = state.complete(depth)
        if state.accept(depth):
            state.weight(depth), state.cost(depth), state.bound(depth), state.key(depth)  # for a trial
            found.append(copied(state.solution()))
        for option in [] if is_leaf else list(state.options(depth)):
            if state.allowed(depth, option):
                before = {name: space[name] for name in names}
                child, option, values = copied((state, option, before))
                space.update(values)
                child.choose(depth, option)
                search(child, depth + 1)
                space.update(before)

    search(problem, 0)
    return found


def searched(module, compiled, goal):
    if goal != "solutions":
        keywords = {"dominance": True} if goal != "count" and "key" in vars(module.Fuzzed) else {}
        result = getattr(clew, goal)(module.Fuzzed(), compiled=compiled, **keywords)
        return {name: getattr(result, name) for name in STATISTICS}
    solutions = clew.solutions(module.Fuzzed(), compiled=compiled)
    return {"listed": list(solutions)} | {name: getattr(solutions.result, name) for name in STATISTICS}


def observe(source, search):
    """Describe what the search gives or raises, what it prints, and the globals that it leaves."""
    with loaded(source) as module, warnings.catch_warnings(), redirect_stdout(io.StringIO()) as output:
        warnings.simplefilter("ignore", RuntimeWarning)
        warnings.simplefilter("error", UserWarning)
        warnings.filterwarnings("ignore", ".*exact but slow")
        try:
            outcome = search(module) | data_globals(module)
        except (clew.CompileError, UserWarning):
            raise
        except Exception as error:
            raised = error.__cause__ if str(error) == "generator raised StopIteration" else error
            outcome = {"raised": raised, "line": innermost_line(raised, module.__file__)}
        return Describer(module).describe(outcome | {"printed": output.getvalue()})


def against_copying(source):
    """Say how automatic undo, interpreted, first departs from copying the state, or return None."""
    source = source.replace("def key(", "def unused(")  # a random key cuts the tree at random
    expected = observe(source, lambda module: {"listed": copying(module.Fuzzed(), vars(module))})
    for way, first_snapshots in {"snapshots": None, "a journal": 1}.items():
        with mock.patch.object(trail, "FIRST_SNAPSHOTS", first_snapshots):
            found = observe(source, lambda module: {"listed": searched(module, False, "solutions")["listed"]})
        if found != expected:
            return f"with {way}, against copying: {contrast(expected, found)}"
    return None


def against_the_interpreter(source):
    """Likewise for the compiled search for the module's goal."""
    expected = observe(source, lambda module: searched(module, False, module.GOAL))
    try:
        found = observe(source, lambda module: searched(module, True, module.GOAL))
    except clew.CompileError as error:
        if "keep it on self" in str(error) and re.search(r"\bG\d", source):  # it changes a global
            return None
        raise
    except UserWarning as warning:
        if "may not do what Python does" in str(warning):
            return None
        raise
    return None if found == expected else f"compiled: {contrast(expected, found)}"


def difference(source):
    return against_copying(source) or against_the_interpreter(source)
