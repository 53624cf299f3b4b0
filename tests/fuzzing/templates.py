"""Fills in the templates of expressions and statements. The notation:

    `list T`            an expression of that type
    `T, x U, y int`     the same, which may use the new variables $x and $y
    `@T`  `&T`  `=T`    a variable; a variable or a part of one; one of those that can be assigned to
    `*T`                one to four expressions, with commas between them
    `%T`                an expression that changes nothing
    `+x T`              the new variable $x, which later statements may use
    `block`             statements: BLOCKS has the sorts, and `body T` is a function's, which may return a T
    `risk`              a statement that may well raise
    $x  $1              a fresh name; the text of the first hole again
    {{+ - *}}           one of these words

In statements, R and Y are the types that the function returns and yields.
A template may start with a weight and with conditions, as in "3 effect:: ".
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count

from fuzzing import expressions, kinds, statements, values
from fuzzing.kinds import parse

DEPTH = 2  # of expressions
NESTING = 2  # of compound statements
# Changing a dict's keys during a loop over it is outside the language. So only pure code, which changes no
# container, may loop over a view of one.
CONDITIONS = {
    "effect": lambda scope: not scope.pure,
    "view": lambda scope: scope.pure,
    "loop": lambda scope: scope.in_loop,
    "returns": lambda scope: scope.returns,
    "yields": lambda scope: scope.yields and not scope.pure,
}
BLOCKS = {
    "block": {},
    "loop": {"in_loop": True},
    "guarded": {"yields": None},
    "cleanup": {"yields": None, "returns": None, "in_loop": False, "pure": True, "nesting": 0},
    "pure": {"pure": True, "in_loop": True},
    "body": {"yields": None, "in_loop": False},
}
# A program uses these only if they are on its palette, which keeps it small.
RARE = kinds.CLASSES | kinds.NUMPY | kinds.LIBRARY
HOLE = re.compile(r"`([@&=*+%]?)([^`]+)`")


class Unfit(Exception):
    """The template can't be filled in here."""


@dataclass(frozen=True)
class Rule:
    text: str
    weight: float
    conditions: tuple


@cache
def rules(table, separator="\n"):
    found = []
    for text in table.strip().split(separator):
        prefix, _, text = text.strip().rpartition(":: ")
        weight = re.match(r"[\d.]*", prefix)[0]
        found.append(Rule(text, float(weight or 1), tuple(prefix.removeprefix(weight).split())))
    return found


@dataclass(eq=False)
class Function:
    rebound: dict = field(default_factory=dict)  # the outer variables that it assigns to, with their keywords

    def declarations(self):
        return [f"{keyword} {name}" for name, keyword in self.rebound.items()]


@dataclass(frozen=True)
class Variable:
    name: str
    kind: tuple
    owner: Function | None


@dataclass(frozen=True)
class Scope:
    variables: tuple = ()
    function: Function | None = None
    depth: int = DEPTH
    nesting: int = NESTING
    reuse: float = 0.8  # how often a leaf is a variable and not a literal
    pure: bool = False
    in_loop: bool = False
    returns: tuple | None = None
    yields: tuple | None = None

    def plus(self, *variables):
        return replace(self, variables=self.variables + variables)


@dataclass
class Filling:
    """What the holes of one template share."""

    bound: dict = field(default_factory=dict)
    names: dict = field(default_factory=dict)
    declared: list = field(default_factory=list)


@dataclass(frozen=True)
class Place:
    text: str  # a template, since it may hold an index
    kind: tuple
    bound: dict
    variable: Variable
    assignable: bool


@cache
def parts(kind):
    """Return (suffix, type, bindings, assignable) for each way to reach into a value."""
    found = []
    for pattern, suffix, part, assignable in expressions.PARTS:
        if (bound := kinds.unify(parse(pattern), kind, {}, False)) is not None:
            found.append((suffix, substitute(parse(part), bound), bound, assignable))
    return found


def substitute(pattern, bound):
    return bound.get(pattern[0]) or (pattern[0], *[substitute(part, bound) for part in pattern[1:]])


class Writer:
    """Writes the pieces of one program."""

    def __init__(self, random):
        self.random = random
        self.nan = random.random() < 0.05
        self.wide = random.choice((0, 0.05, 0.2, 0.5))
        self.numbers = count()
        self.palette = [parse("int")]  # few types to a program, so that its values meet

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def choose(self, options, scope, filling=None, views=0.0):
        """Fill in one of the (rule, bindings) options, by weight. `views` is how often a loop in it is kept pure."""
        options = [option for option in options if all(CONDITIONS[name](scope) for name in option[0].conditions)]
        while options:
            [index] = self.random.choices(range(len(options)), [rule.weight for rule, _ in options])
            rule, bound = options.pop(index)
            attempt = Filling(dict(bound))
            may_view = "`iter" in rule.text and not rule.conditions and self.chance(views)
            try:
                text = self.fill(rule.text, replace(scope, pure=True) if may_view else scope, attempt)
            except Unfit:
                continue
            if filling:
                filling.declared += attempt.declared
            return text
        raise Unfit

    def fill(self, template, scope, filling):
        template = re.sub(r"\{\{([^{}]+)\}\}", lambda match: self.random.choice(match[1].split()), template)
        template = re.sub(r"\$([a-z])", lambda match: self.local(match[1], filling), template)
        pieces, filled, end = [], [], 0

        def between(text):
            return re.sub(r"\$(\d)", lambda match: filled[int(match[1]) - 1], text)

        for hole in HOLE.finditer(template):
            pieces.append(between(template[end : hole.start()]))
            filled.append(self.hole(hole[1], hole[2], scope, filling))
            indent = re.match(" *", template[template.rfind("\n", 0, hole.start()) + 1 :])[0]
            pieces.append(filled[-1].replace("\n", "\n" + indent))
            end = hole.end()
        return "".join(pieces) + between(template[end:])

    def local(self, letter, filling):
        if letter not in filling.names:
            filling.names[letter] = self.name(letter)
        return filling.names[letter]

    def hole(self, sign, text, scope, filling):
        if sign == "+":
            filling.declared.append(self.variable(text, scope, filling))
            return filling.declared[-1].name
        wanted, *extras = text.split(", ")
        sort, _, returned = wanted.partition(" ")
        if sort == "body":
            returns = self.settle(parse(returned), scope, filling) if returned else None
            scope = replace(scope, function=Function(), returns=returns)
        scope = scope.plus(*[self.variable(extra, scope, filling) for extra in extras])
        if sort in BLOCKS:
            lines = self.block(replace(scope, **BLOCKS[sort]))
            return "\n".join([*(scope.function.declarations() if sort == "body" else ()), lines])
        if sort == "risk":
            return self.statement(replace(scope, yields=None), statements.RISKS)[0]
        if sign in ("@", "&", "="):
            return self.place(sign, parse(wanted), scope, filling)
        kind = self.settle(parse(wanted), scope, filling)
        if sign == "*":
            return ", ".join(self.expression(kind, scope) for _ in range(self.random.randint(1, 4)))
        return self.expression(kind, replace(scope, pure=True) if sign == "%" else scope)

    def variable(self, text, scope, filling):
        letter, pattern = text.split(" ", 1)
        return Variable(self.local(letter, filling), self.settle(parse(pattern), scope, filling), scope.function)

    def settle(self, pattern, scope, filling):
        """Return the type for a pattern, binding its free variables to suit the variables in scope."""
        free = sorted(kinds.heads(pattern) & kinds.VARIABLES.keys() - filling.bound.keys())
        if free:
            fits = [self.unify(pattern, variable.kind, filling.bound) for variable in scope.variables]
            if any(fits) and self.chance(0.85):
                filling.bound = self.random.choice([fit for fit in fits if fit])
            else:
                for letter in free:
                    allowed = [kind for kind in self.palette if kinds.allows(letter, kind, self.nan)]
                    if not allowed:
                        raise Unfit
                    filling.bound[letter] = self.random.choice(allowed)
        kind = substitute(pattern, filling.bound)
        if kinds.size(kind) > 7 or (kinds.heads(kind) & RARE) - {known[0] for known in self.palette}:
            raise Unfit
        return kind

    def unify(self, pattern, kind, bound):
        return kinds.unify(pattern, kind, bound, self.nan)

    def place(self, sign, pattern, scope, filling):
        places = []
        for variable in scope.variables:
            places += [Place(variable.name, variable.kind, {}, variable, True)] * 3
            for suffix, kind, bound, assignable in parts(variable.kind) if sign != "@" else ():
                text = variable.name + suffix.replace("$0", variable.name)
                places.append(Place(text, kind, bound, variable, assignable and not scope.pure))
        fits = [
            (place, bound)
            for place in places
            if (place.assignable or sign != "=")
            and (bound := self.unify(pattern, place.kind, filling.bound)) is not None
        ]
        if not fits:
            raise Unfit
        # The latest variables are those of the loop or the function at hand.
        place, filling.bound = self.random.choices(fits, range(2, len(fits) + 2))[0]
        variable = place.variable
        if sign == "=" and place.text == variable.name and variable.owner is not scope.function:
            scope.function.rebound[variable.name] = "nonlocal" if variable.owner else "global"
        return self.fill(place.text, replace(scope, depth=0, reuse=scope.reuse / 2), Filling(dict(place.bound)))

    def options(self, tables, kind):
        return [
            (rule, bound)
            for pattern, table in tables.items()
            if (bound := self.unify(parse(pattern), kind, {})) is not None
            for rule in rules(table)
        ]

    def expression(self, kind, scope):
        if scope.depth > 0 and self.chance(0.85 if scope.depth == DEPTH else 0.45):
            with suppress(Unfit):
                options = self.options(expressions.OPERATIONS, kind)
                views = 0 if kind[0] == "iter" else 0.7  # a lazy loop goes on while the code around it runs
                return f"({self.choose(options, replace(scope, depth=scope.depth - 1), views=views)})"
        if self.chance(scope.reuse):
            with suppress(Unfit):
                return self.place("&", kind, scope, Filling())
        text = self.literal(kind, replace(scope, depth=0))
        return text if kind[0] == "entry" else f"({text})"

    def literal(self, kind, scope):
        scalars = {
            "int": lambda: values.any_int(self.random, self.wide),
            "float": lambda: values.any_float(self.random, self.nan),
            "str": lambda: values.any_str(self.random),
        }
        if kind[0] in scalars:
            return values.spell(scalars[kind[0]]())
        text = self.choose(self.options(expressions.LITERALS, kind), scope)
        return text.replace("DTYPE", kind[1][0]) if kind[0] in kinds.NUMPY else text

    def statement(self, scope, table=None):
        """Return a statement and the variables that it declares."""
        if table is None:
            table = statements.COMPOUND if scope.nesting > 0 and self.chance(0.2 * scope.nesting) else statements.SIMPLE
        bound = {"R": scope.returns, "Y": scope.yields}
        bound = {letter: kind for letter, kind in bound.items() if kind}
        separator = "\n\n" if "\n\n" in table else "\n"
        filling = Filling()
        options = [(rule, bound) for rule in rules(table, separator)]
        return self.choose(options, replace(scope, nesting=scope.nesting - 1), filling, views=0.3), filling.declared

    def block(self, scope):
        lines = []
        if self.chance(0.25):
            text, declared = self.statement(scope, statements.DECLARATIONS if self.chance(0.5) else None)
            lines.append(text)
            scope = scope.plus(*declared)
        return "\n".join([*lines, self.statement(scope)[0]])
