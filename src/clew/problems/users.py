"""A class of the user's, as a kind."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, make_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from clew.core.hooks import hooks_of
from clew.core.optimising import SIGNS
from clew.core.problem import Problem
from clew.errors import InputError
from clew.problems.kind import Kind, literal, with_bools
from clew.problems.referee import Referee
from clew.problems.variants import Variant, Variants, shown
from clew.running.result import Result
from clew.user_files import load_class, read_source, split_target


@dataclass(frozen=True)
class Arguments:
    values: tuple[Any, ...]
    named: dict[str, Any]


def _arguments_of(instance: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
    return (instance.values, instance.named) if isinstance(instance, Arguments) else (instance, {})


@dataclass(frozen=True)
class Changes:
    """The settings that differ from the class's defaults, which may be objects that can't be sent."""

    named: dict[str, Any]


AS_WRITTEN = Variant("default", "default", None, "the class's own defaults", Changes({}))


class AnyProblem(Kind):
    """An instance is a `Problem`. Its solutions are the user's own affair, which `clew.check` looks into."""

    plain_variant = AS_WRITTEN.name
    goals = (*Kind.goals, *SIGNS)

    def find(self, variant: str | Variant) -> Variant:
        return AS_WRITTEN if variant == AS_WRITTEN.name else self.portable(variant)  # type: ignore[arg-type]

    def problem(self, instance: Any, variant: Variant, seed: int) -> Problem:
        return instance  # type: ignore[no-any-return]

    def verified(self, problem: Any, solution: Any) -> Any:
        return solution


class UserClass(AnyProblem):
    """An instance is the class's leading arguments. Its parameters with defaults are the settings."""

    def __init__(self, target: str, maker: Any = None) -> None:
        """`maker` is the class itself, for a machine that lacks the file."""
        self.target, self.maker, self.name = target, maker, Path(target).name

    @property
    def variants(self) -> Variants:  # type: ignore[override]
        return _root_variant(self.target, read_source(split_target(self.target)[0]))

    def with_its_class(self) -> "UserClass":
        return UserClass(self.target, load_class(self.target))

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return Arguments(tuple(map(literal, words)), {name: literal(word) for name, word in named.items()})

    def sized(self, size: int) -> Any:
        return (size,)

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        arguments = tuple(entry) if isinstance(entry, list | tuple) else (entry,)
        return [(" ".join(map(str, arguments)) or "default", arguments)]

    def identity(self, instance: Any) -> Any:
        return instance, read_source(split_target(self.target)[0]).hex()

    def find(self, variant: str | Variant) -> Variant:
        """The class's own variant needs no second run of its file."""
        is_named = isinstance(variant, str) and variant != AS_WRITTEN.name
        return super().find(self.variants.find(variant) if is_named else variant)

    def portable(self, variant: Variant) -> Variant:
        if isinstance(variant.settings, Changes) or variant.is_class:
            return variant
        inherited = self.portable(variant.parent).settings.named if variant.parent else {}
        changed = {name: value for name, value in variant.changed.items() if name in variant.values}
        return replace(variant, parent=None, settings=Changes(inherited | changed))

    def problem(self, instance: Any, variant: Variant, seed: int) -> Problem:
        file, maker = split_target(self.target)[0], self.maker or load_class(self.target)
        arguments, keys = _arguments_of(instance)
        return made_by(maker, arguments, keys | variant.settings.named, f"{file}: ")


class UserReferee(Referee):
    """A second class is judged by the `valid` of the study's own. Nothing can check a score, a cost or a count."""

    def arguments(self, instance: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
        return _arguments_of(instance)

    def is_solution(self, instance: Any, answer: Any) -> bool:
        problem = self.kind.problem(instance, AS_WRITTEN, 0)
        return "valid" not in hooks_of(problem).defined or bool(problem.valid(answer))

    def judged(self, instance: Any, name: str, result: Result, best_answer: Callable[[], Any]) -> Result:
        super().judged(instance, name, result, best_answer)
        return result

    def record(self, instance: Any, result: Result) -> dict[str, Any]:
        has_valid = "valid" in hooks_of(self.kind.problem(instance, AS_WRITTEN, 0)).defined
        is_one_solution = result.status == "solved" and result.score is None and result.cost is None
        return {} if has_valid and is_one_solution else {"checked": False}


def made_by(maker: Any, arguments: Sequence[Any], keys: dict[str, Any], place: str = "") -> Problem:
    """Wrong arguments and missing hooks are bad input. `place` starts the message."""
    try:
        inspect.signature(maker).bind(*arguments, **keys)
    except TypeError as error:
        raise InputError(f"{place}{shown(maker)}{inspect.signature(maker)}: {error}") from None
    arguments, keys = with_bools(maker, arguments, keys)
    made: Problem = maker(*arguments, **keys)
    try:
        hooks_of(made)
    except TypeError as error:
        is_a_search = inspect.isfunction(maker) and not isinstance(made, Problem | type)
        advice = ". To run a plain function, use `clew fast SCRIPT.py`, or clew.run in Python" * is_a_search
        raise InputError(f"{place}{error}{advice}") from None
    return made


@cache
def _root_variant(target: str, source: bytes) -> Variants:
    """Made once for each text of the file, so that every variant declared on it has the same root."""
    parameters = inspect.signature(load_class(target)).parameters.values()
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    return Variants([replace(AS_WRITTEN, settings=make_dataclass("Settings", list(defaults), frozen=True)(**defaults))])
