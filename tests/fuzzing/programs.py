"""Small random modules, with a function `main` to compile and a function `arguments` that gives calls of it.

`main` grows a statement at a time, and a statement stays only if a trial in CPython goes well. So the templates can
be reckless, and yet programs end soon, stay small, and raise only when they are meant to. A seed always gives the
same program on one version of Python.
"""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from textwrap import indent

from fuzzing import kinds, statements, trial
from fuzzing.kinds import parse
from fuzzing.templates import Filling, Function, Scope, Unfit, Variable, Writer, rules, substitute

# The types of arguments, by weight. T and K are drawn from the same table.
TYPES_BY_WEIGHT = {
    24: ["int"],
    12: ["list T", "dict K T"],
    8: ["str", "set K"],
    5: ["float", "list int", "pair int int"],
    3: ["number", "maybe T", "tuple T", "dict K int"],
    2: ["bool", "triple int int int", "pair T K", "list list int", "frozenset K", "deque T"],
    1.2: ["flag", "mixed", "range", "pair int flag", "Counter K", "tally K", "groups K", "array D"],
    0.8: ["grid D", *sorted(kinds.CLASSES)],
}
TYPES = {text: weight for weight, texts in TYPES_BY_WEIGHT.items() for text in texts}
FAILING = 0.27  # the share of programs that end with a statement that raises
LONGEST_LINE = 160
ATTEMPTS = 12


def program(seed):
    """Return the source of a module."""
    random = Random(seed)
    while True:
        with suppress(Unfit, trial.Unsuitable, RecursionError):  # a literal may nest without end
            return Builder(random).build()


@dataclass(frozen=True)
class Draft:
    scope: Scope
    top: tuple = ()  # the statements of the module
    body: tuple = ()  # those of `main`
    reached: int = 0  # how many lines ran in its trial


class Builder(Writer):
    def __init__(self, random):
        super().__init__(random)
        self.definitions = {
            name: text if isinstance(text, str) else random.choice(text)
            for name, text in statements.DEFINITIONS.items()
        }
        self.main = Function()
        self.parameters = [Variable(self.name("a"), self.kind(), self.main) for _ in range(random.randint(1, 3))]
        if self.chance(0.2):
            self.parameters.append(Variable(self.name("a"), random.choice(self.parameters).kind, self.main))
        self.kind()  # one that only local variables have
        self.globals = [
            Variable(self.name("G"), random.choice([parse("int"), *[item.kind for item in self.parameters]]), None)
            for _ in range(random.choice((0, 0, 1, 2)))
        ]
        self.yields = random.choice(self.data()) if self.chance(0.12) else None
        self.recursive = not self.yields and self.chance(0.1)
        self.calls = self.arguments()

    def data(self):
        return [kind for kind in self.palette if kinds.allows("T", kind, self.nan)]

    def kind(self, letter=None, depth=0):
        """Draw a type, and put it and its parts on the palette."""
        while True:
            pattern = parse(self.random.choices(list(TYPES), list(TYPES.values()))[0])
            free = sorted(kinds.heads(pattern) & kinds.VARIABLES.keys())
            if free and (depth == 2 or (letter and pattern[0] not in kinds.VARIABLES[letter])):
                continue
            known = len(self.palette)
            bound = {inner: self.dtype() if inner == "D" else self.kind(inner, depth + 1) for inner in free}
            kind = substitute(pattern, bound)
            if kinds.size(kind) <= 5 and (letter is None or kinds.allows(letter, kind, self.nan)):
                self.palette.append(kind)
                return kind
            del self.palette[known:]

    def dtype(self):
        dtype = (self.random.choice(sorted(kinds.DTYPES)),)
        self.palette += [dtype, ("scalar", dtype)]
        return dtype

    def constant(self, kind, variables=()):
        return self.expression(kind, Scope(tuple(variables), depth=0, reuse=0.4, pure=True))

    def arguments(self):
        lines, variables = [], list(self.globals)
        mutable = [item.kind for item in self.parameters if item.kind[0] in kinds.MUTABLE]
        if mutable and self.chance(0.4):
            kind = max(mutable, key=mutable.count)
            if kind[0] == "list" and kind[1][0] in kinds.MUTABLE and self.chance(0.5):
                kind = kind[1]
            lines.append(f"shared = {self.constant(kind)}")
            variables.append(Variable("shared", kind, None))
        calls = [
            "".join(f"{self.constant(item.kind, variables)}, " for item in self.parameters)
            for _ in range(self.random.randint(2, 3))
        ]
        return [*lines, f"return [{', '.join(f'({call})' for call in calls)}]"]

    def build(self):
        scope = Scope((*self.globals, *self.parameters), self.main, yields=self.yields)
        draft = Draft(scope, tuple(f"{item.name} = {self.constant(item.kind)}" for item in self.globals))
        errors, reached = self.trial(self.source(draft))
        if errors:
            raise Unfit
        draft = self.grow(replace(draft, reached=reached), self.declare)
        lines = self.random.randint(6, 13)
        for _ in range(lines):
            if sum(text.count("\n") + 1 for text in draft.top + draft.body) < lines:
                [step] = self.random.choices((self.declare, self.act, self.define), (2, 6, 1.5))
                draft = self.grow(draft, step)
        if self.recursive:
            draft = self.grow(draft, self.recurse)
        if self.yields:
            draft = self.grow(draft, lambda draft: self.act(draft, "yield `Y`"))
        if self.chance(FAILING):
            table = self.random.choice((statements.RISKS,) * 6 + (None,) * 3 + (statements.UNBOUND,))
            draft = self.grow(draft, lambda draft: self.act(draft, table), failing=True)
        source = ast.unparse(ast.parse(self.source(draft))) + "\n"
        self.trial(source)
        return source

    def trial(self, source):
        return trial.run(source, self.nan)

    def grow(self, draft, step, failing=False):
        """Return the draft after a step that passes its trial, or as it was if none does."""
        for _ in range(ATTEMPTS):
            rebound = dict(self.main.rebound)
            with suppress(Unfit, trial.Unsuitable):
                grown = step(draft)
                added = "\n".join(grown.top[len(draft.top) :] + grown.body[len(draft.body) :])
                if max(map(len, added.splitlines())) <= LONGEST_LINE:
                    errors, reached = self.trial(self.source(grown))
                    # Code that never runs tests little.
                    lively = reached - draft.reached > 0.7 * added.count("\n") or self.chance(0.3)
                    if errors if failing else lively and not errors:
                        return replace(grown, reached=reached)
            self.main.rebound = rebound
        return draft

    def act(self, draft, table=None):
        text, declared = self.statement(draft.scope, table)
        return Draft(draft.scope.plus(*declared), draft.top, (*draft.body, text))

    def declare(self, draft):
        return self.act(draft, statements.DECLARATIONS)

    def define(self, draft):
        """Add a function, inside `main` or beside it, and a call of it."""
        options = rules(statements.FUNCTIONS, "\n\n")
        [rule] = self.random.choices(options, [option.weight for option in options])
        definition, _, call = rule.text.rpartition("\n")
        filling, nested = Filling(), self.chance(0.65)
        scope = replace(draft.scope, nesting=1, yields=None)
        if not nested:
            scope = Scope(tuple(item for item in scope.variables if item.owner is None), nesting=1)
        definition = self.fill(definition, scope, filling)
        call = self.fill(call, draft.scope, filling)
        scope = draft.scope.plus(*filling.declared)
        if nested:
            return Draft(scope, draft.top, (*draft.body, definition, call))
        return Draft(scope, (*draft.top, definition), (*draft.body, call))

    def recurse(self, draft):
        arguments = ", ".join(self.expression(item.kind, draft.scope) for item in self.parameters)
        text = f"if depth: {self.parameters[0].name} = main({arguments}, depth=depth - 1)[0]"
        return replace(draft, body=(*draft.body, text))

    def ending(self, scope):
        """Return the statement that shows every variable of `main`, so that a wrong value can't hide."""
        variables = [item for item in scope.variables if item.owner is self.main]
        if self.yields:
            return f"print({', '.join(item.name for item in variables if kinds.allows('P', item.kind, False))})"
        shown = kinds.DATA | kinds.NUMPY | kinds.DTYPES
        return "return " + "".join(f"{item.name}, " for item in variables if kinds.heads(item.kind) <= shown)

    def source(self, draft):
        parameters = [item.name for item in self.parameters] + ["depth=2"] * self.recursive
        body = [*self.main.declarations(), *draft.body, self.ending(draft.scope)]
        source = "\n".join(
            [
                *draft.top,
                f"def main({', '.join(parameters)}):",
                indent("\n".join(body), "    "),
                "def arguments():",
                indent("\n".join(self.calls), "    "),
            ]
        )
        return self.with_definitions(source)

    def with_definitions(self, source):
        words = set(re.findall(r"(?<![.\w])\w+", source))
        for name, text in reversed(self.definitions.items()):
            if name in words:
                source = f"{text}\n{source}"
                words.update(re.findall(r"\w+", text))
        return source
