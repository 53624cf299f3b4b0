"""The types that direct the generator.

A type is written in prefix form, as in "dict str list int", and held as nested tuples. Besides Python's own:

    number, flag, mixed     int or float; int or bool; any of the three
    maybe T                 T or None
    tuple T, pair T U       a tuple of any length; one of two items (triple: three)
    array D, grid D         NumPy arrays of one and two dimensions, whose elements are `scalar D`
    iter T, cursor T        any iterable; an iterator in a local variable
    fn, proc T U            a function of one argument, without and with effects
    search, walk T U        a recursive function, and a recursive generator, of a depth and one argument

A capital letter is a variable, which stands for the types that VARIABLES allows it.
"""

from functools import cache

ARITIES = {
    **dict.fromkeys(("list", "tuple", "set", "frozenset", "deque", "Counter", "maybe", "iter", "cursor"), 1),
    **dict.fromkeys(("array", "grid", "scalar", "groups", "tally"), 1),
    **dict.fromkeys(("pair", "dict", "entry", "fn", "proc", "search", "walk"), 2),
    "triple": 3,
}
DTYPES = {"int8", "uint8", "int16", "int32", "uint32", "int64", "uint64", "float32", "float64", "bool_"}
CLASSES = {"Box", "Shape", "Rank", "Node", "Item", "Cell", "Point", "Colour"}
NUMPY = {"array", "grid", "scalar"}
# `groups K` is a defaultdict(list) of ints, and `tally K` a defaultdict(int).
LIBRARY = {"deque", "Counter", "groups", "tally"}
FLOATS = {"float", "number", "mixed"}
KEYS = FLOATS | {"int", "bool", "flag", "str", "tuple", "pair", "triple", "Point", "Cell", "Rank"}
ORDERED = KEYS | {"list", "Item"}
HASHABLE = KEYS | {"frozenset", "maybe", "Colour"}
PRINTABLE = ORDERED | {"dict", "maybe", "range", "deque", "Colour"}
DATA = PRINTABLE | CLASSES | LIBRARY | {"set", "frozenset"}
MUTABLE = LIBRARY | {"list", "set", "dict", "array", "grid", "Box", "Shape", "Node", "Item"}

VARIABLES = {
    "T": DATA,
    "U": DATA,
    "E": DATA,  # compared for equality
    "K": HASHABLE,
    "O": ORDERED,
    "S": KEYS,  # both hashable and ordered
    "P": PRINTABLE,
    "Q": PRINTABLE,
    "N": {"int", "float", "number"},
    "C": {"int", "str", "pair"},  # caches tell 1 from 1.0 in some places and not in others
    "D": DTYPES,
}
# A container finds a nan by its identity, and sorts it by the whim of the algorithm.
WITHOUT_NAN = {"E", "K", "O", "S"}


@cache
def parse(text):
    words = iter(text.split())

    def read():
        head = next(words)
        return (head, *[read() for _ in range(ARITIES.get(head, 0))])

    return read()


@cache
def heads(kind):
    return frozenset([kind[0]]).union(*map(heads, kind[1:]))


def size(kind):
    return 1 + sum(map(size, kind[1:]))


def allows(variable, kind, nan):
    return heads(kind) <= VARIABLES[variable] and not (nan and variable in WITHOUT_NAN and heads(kind) & FLOATS)


def unify(pattern, kind, bound, nan):
    """Return `bound` with whatever more makes `pattern` equal `kind`, or None if nothing does."""
    head = pattern[0]
    if head in bound:
        return bound if bound[head] == kind else None
    if head in VARIABLES:
        return {**bound, head: kind} if allows(head, kind, nan) else None
    if head != kind[0]:
        return None
    for part, other in zip(pattern[1:], kind[1:], strict=True):
        if (bound := unify(part, other, bound, nan)) is None:
            return None
    return bound
