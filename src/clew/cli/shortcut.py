"""Reads a plain command line without Typer's parser, which takes longer to set up than a cached search takes to run.

It reads the same signature as Typer does. It gives up on any word that is wrong or unusual, so help and every
complaint still come from Typer.
"""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import UnionType
from typing import Any, NamedTuple, get_args

import typer
from typer.models import OptionInfo

_NUMBERS = {int: r"[0-9]{1,18}", float: r"[0-9]{1,18}(\.[0-9]+)?"}


class _Unusual(Exception):
    pass


class _Parameter(NamedTuple):
    name: str
    type: Any
    declared: Any  # by `typer.Option` or `typer.Argument`

    @classmethod
    def of(cls, parameter: inspect.Parameter) -> "_Parameter":
        kind, declared = get_args(parameter.annotation)
        return cls(parameter.name, get_args(kind)[0] if isinstance(kind, UnionType) else kind, declared)

    def spellings(self) -> Iterator[tuple[str, bool]]:
        """Each with whether it turns a switch on. Within `Annotated`, Typer keeps the first as the `default`."""
        first = self.declared.default
        on, _, off = (first if isinstance(first, str) else f"--{self.name.replace('_', '-')}").partition("/")
        yield on, True
        if off:
            yield off, False

    def value(self, word: str) -> Any:
        if not word or word.startswith("-") or not word.isprintable():
            raise _Unusual
        if self.declared.parser:
            return self.declared.parser(word)
        if self.type in (str, list[str]):
            return word
        if self.type in _NUMBERS and re.fullmatch(_NUMBERS[self.type], word):
            return self.type(word)
        if self.type is Path and os.access(word, os.R_OK):
            return Path(word)
        raise _Unusual


def arguments_for(command: Callable[..., None], words: Sequence[str]) -> dict[str, Any] | None:
    """All that Typer would pass to the command, or None. It knows no ranges, callbacks or environment variables."""
    if os.name == "nt":  # there, Typer expands wildcards
        return None
    signature = inspect.signature(command)
    try:
        bound = signature.bind(**_given([*map(_Parameter.of, signature.parameters.values())], iter(words)))
    except (_Unusual, typer.BadParameter, TypeError):  # the last is for a missing argument
        return None
    bound.apply_defaults()
    return bound.arguments


def _given(parameters: list[_Parameter], words: Iterator[str]) -> dict[str, Any]:
    options = [each for each in parameters if isinstance(each.declared, OptionInfo)]
    flags = {spelling: (each, is_on) for each in options for spelling, is_on in each.spellings()}
    places = [each for each in parameters if not isinstance(each.declared, OptionInfo)]
    given: dict[str, Any] = {}
    for word in words:
        if word in flags:
            option, is_on = flags[word]
            if option.name in given:
                raise _Unusual
            given[option.name] = is_on if option.type is bool else option.value(next(words, ""))
        elif not places:
            raise _Unusual
        elif places[0].type == list[str]:
            given.setdefault(places[0].name, []).append(places[0].value(word))
        else:
            place = places.pop(0)
            given[place.name] = place.value(word)
    return given
