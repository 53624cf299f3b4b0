"""A class of the user's as a subject."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, make_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from clew.core.hooks import Hooks
from clew.core.problem import Problem
from clew.errors import InputError
from clew.problems.kind import Subject, literal
from clew.problems.variants import Variant, Variants
from clew.user_files import load_class, read_source, split_target


@dataclass(frozen=True)
class Arguments:
    values: tuple[Any, ...]
    named: dict[str, Any]


@dataclass(frozen=True)
class UserProblem(Subject):
    """An instance is the class's leading arguments. Its parameters with defaults are the settings."""

    target: str
    maker: Any = None  # the class itself, for a machine that lacks the file

    @property
    def name(self) -> str:
        return Path(self.target).name

    @property
    def variants(self) -> Variants:
        file, _ = split_target(self.target)
        return _root_variant(self.target, read_source(file))

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        arguments = tuple(entry) if isinstance(entry, list | tuple) else (entry,)
        return [(" ".join(map(str, arguments)) or "default", arguments)]

    @property
    def plain_variant(self) -> str:
        return "default"

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return Arguments(tuple(map(literal, words)), {name: literal(it) for name, it in named.items()})

    def sized(self, size: int) -> Any:
        return (size,)

    def space(self, instance: Any) -> int | None:
        space = getattr(self.problem({}, instance, 0), "space", None)
        return int(space()) if callable(space) else None

    def identity(self, instance: Any) -> Any:
        return instance, read_source(split_target(self.target)[0]).hex()

    def portable(self, variant: Variant) -> Any:
        """Only what differs from the defaults, which may be objects that can't be sent."""
        return (self.portable(variant.parent) if variant.parent else {}) | variant.changed

    def problem(self, variant: Any, instance: Any, seed: int) -> Problem:
        file, maker = split_target(self.target)[0], self.maker or load_class(self.target)
        arguments, keys = (instance.values, instance.named) if isinstance(instance, Arguments) else (instance, {})
        try:
            inspect.signature(maker).bind(*arguments, **keys | variant)
        except TypeError as error:
            raise InputError(f"{file}: {maker.__name__}{inspect.signature(maker)}: {error}") from None
        made: Problem = maker(*arguments, **keys | variant)
        try:
            Hooks(made, weighted=False)
        except TypeError as error:
            raise InputError(f"{file}: {error}") from None
        return made


@cache
def _root_variant(target: str, source: bytes) -> Variants:
    """Made once for each text of the file, so that every variant declared on it has the same root."""
    parameters = inspect.signature(load_class(target)).parameters.values()
    defaults = {it.name: it.default for it in parameters if it.default is not it.empty}
    settings = make_dataclass("Settings", list(defaults), frozen=True)(**defaults)
    return Variants([Variant("default", "default", None, "the class's own defaults", settings)])
