"""Runs a candidate program in CPython under a watch, to learn whether it is fit for a test."""

import io
import sys
import warnings
from collections import deque
from contextlib import redirect_stdout
from types import GeneratorType

from fuzzing.compare import data_globals, loaded

LINES = 1500
OBJECTS = 400
LENGTH = 300
BITS = 1100
OUTPUT = 5000


class Unsuitable(BaseException):
    """The program runs long, grows large, or depends on something that Python doesn't promise."""


def shows_accident(text):
    return "frozenset(" in text or " at 0x" in text


def inspect(values, nan):
    """Raise Unsuitable if the values, or any inside them, are too many, too large or unwelcome."""
    values = list(values)
    for value in values:
        kind = type(value)
        if kind is int:
            bad = value.bit_length() > BITS
        elif kind is float:
            bad = value != value and not nan
        elif kind is str:
            bad = len(value) > LENGTH or shows_accident(value)
        else:
            if isinstance(value, list | tuple | set | frozenset | deque):
                values += value
            elif isinstance(value, dict):
                values += [*value, *value.values()]
            elif kind.__name__ in ("Box", "Shape", "Prism", "Node", "Item", "Fuzzed"):
                values += vars(value).values()
            bad = len(values) > OBJECTS
        if bad:
            raise Unsuitable


def run(source, nan=True):
    """Return what the calls of `main` raised, and how many different lines ran. Raise Unsuitable if the program is."""
    lines = []

    def watch(frame, event, argument):
        if frame.f_code.co_filename != module.__file__:
            return None
        if event == "line":
            lines.append(frame.f_lineno)
            if len(lines) > LINES:
                raise Unsuitable
            inspect([*frame.f_locals.values(), *[vars(module)[name] for name in names]], nan)
        return watch

    found, previous = [], sys.gettrace()
    with warnings.catch_warnings(), redirect_stdout(io.StringIO()) as output:
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", SyntaxWarning)
        try:
            # A bare `except` would swallow Unsuitable, and then run on unwatched.
            with loaded(source.replace("except:", "except Exception:"), remember=False) as module:
                names = list(data_globals(module))
                for arguments in module.arguments():
                    sys.settrace(watch)
                    found.append(attempt(module.main, arguments))
                    sys.settrace(previous)
        except Exception as error:
            raise Unsuitable from error
        finally:
            sys.settrace(previous)
    text = output.getvalue()
    if len(text) > OUTPUT or shows_accident(text):
        raise Unsuitable
    return [error for error in found if error], len(set(lines))


def attempt(function, arguments):
    try:
        result = function(*arguments)
        if isinstance(result, GeneratorType):
            deque(result, maxlen=0)
    except Exception as error:
        return error
    return None
