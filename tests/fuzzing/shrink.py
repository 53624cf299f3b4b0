"""Cuts a failing program down to what makes it fail."""

import ast
from contextlib import suppress
from itertools import count, islice

from fuzzing import trial


def cuts(tree):
    """Yield (list, index, replacement) for each way to make a program smaller."""
    for node in ast.walk(tree):
        for field in ("body", "orelse", "finalbody"):
            block = getattr(node, field, None)
            for index, statement in reversed(list(enumerate(block if isinstance(block, list) else ()))):
                if not isinstance(statement, ast.Pass) or len(block) > 1:
                    yield block, index, [] if len(block) > 1 else [ast.Pass()]
                if isinstance(statement, ast.If | ast.For | ast.While | ast.Try):
                    yield block, index, statement.body
        # The variables that `main` returns, and the calls that `arguments` does, would hold statements in place.
        if isinstance(node, ast.Return) and isinstance(node.value, ast.Tuple | ast.List) and len(node.value.elts) > 1:
            yield from ((node.value.elts, index, []) for index in range(len(node.value.elts)))


def smaller(source):
    for number in count():
        tree = ast.parse(source)
        cut = next(islice(cuts(tree), number, None), None)
        if cut is None:
            return
        block, index, replacement = cut
        block[index : index + 1] = replacement
        yield ast.unparse(tree) + "\n"


def raised(source):
    return {type(error) for error in trial.run(source)[0]}


def shrink(source, fails):
    """Make cuts for as long as `fails(source)` stays true."""
    allowed = raised(source)

    def keeps(candidate):
        # A cut may leave an endless loop or an undefined name, which would fail for a reason of its own.
        with suppress(trial.Unsuitable):
            return raised(candidate) <= allowed and fails(candidate)
        return False

    while candidate := next(filter(keeps, smaller(source)), None):
        source = candidate
    return source
