"""All that the commands, studies, checks and traces know of a problem."""

import ast
import glob
import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from clew.core.hooks import hooks_of
from clew.core.problem import Problem
from clew.errors import InputError
from clew.methods.estimate import Estimate, estimate
from clew.methods.method import Method
from clew.methods.registry import method_for
from clew.problems.variants import Choice, Variant, Variants
from clew.protocols import showing
from clew.running.budget import Progress
from clew.running.request import Request
from clew.running.result import Result, amended
from clew.running.search import Solutions

SPAN = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})")
VERBS = {
    "solve": "Find a solution.",
    "count": "Count the solutions.",
    "estimate": "Predict the nodes, solutions and time of a count, from random probes.",
    "list": "Print every solution, one a line.",
}


class Exhibit(NamedTuple):
    """The best thing that some runs of a study found, for its report."""

    score: int
    max_score: int
    instance: str
    svg: str
    url: str | None


class Column(NamedTuple):
    """A key of a run's record, for a study's runs.csv. It follows the column `after`, or else comes last."""

    key: str
    after: str | None = None


class Curve(NamedTuple):
    """A key of a run's record that a study's page plots. It holds pairs of a step, counted from 1, and the score."""

    key: str
    axis: str
    title: str


class Kind:
    """A subclass gives `name`, `variants`, `from_words` and `problem`. The rest has defaults.

    An instance is whatever `problem` is made from. Kinds and instances are sent to worker processes.
    """

    name: str
    variants: Variants
    plain_variant: str  # to check, trace or grow when none is named; by default, the first
    goals: tuple[str, ...] = ("solve", "count")  # that a study may have
    is_default = False  # whether a study file that names no problem is for this one

    # Its commands are `clew NAME VERB ARGUMENTS`, or with a `default_verb`, `clew NAME [VERB] ARGUMENTS`.
    help = ""
    arguments, arguments_help = "ARG...", ""
    verbs: Mapping[str, str] = VERBS
    default_verb: str | None = None
    commands: str | None = None  # a module whose Typer `app` takes the place of those
    marks_limited_count = True  # whether a count that has reached --limit is printed as "at least"

    # What a study's report shows of the keys that `record` and the result's `statistics` add.
    columns: tuple[Column, ...] = ()
    curves: tuple[Curve, ...] = ()
    exhibit_title = "Best results"

    def __init_subclass__(cls) -> None:
        if isinstance(vars(cls).get("variants"), Variants) and "plain_variant" not in vars(cls):
            cls.plain_variant = next(iter(cls.variants))

    # Instances.

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        """The instance that a command line gives."""
        raise NotImplementedError

    def sized(self, size: int) -> Any:
        """A standard instance of this size."""
        return self.from_words([str(size)], {})

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """The named instances that one entry of a study stands for."""
        words = [str(word) for word in (entry if isinstance(entry, list | tuple) else [entry])]
        return [(" ".join(words), self.from_words(words, {}))]

    def identity(self, instance: Any) -> Any:
        """Plain data that changes whenever a run's result would."""
        return instance

    def space(self, instance: Any) -> int | None:
        """How many candidates brute force would test, if that is known."""
        problem = self.problem(instance, self.find(self.plain_variant), 0)
        return int(space(problem)) if (space := showing(problem, "space")) else None

    def remarks(self, instance: Any, words: Sequence[str]) -> Sequence[str]:
        """What a command should say of the instance before it searches."""
        return ()

    def doubts(self, instance: Any, words: Sequence[str]) -> Sequence[str]:
        """What a command should warn of, since the user may have meant something else."""
        return ()

    # Variants.

    def find(self, variant: str | Variant) -> Variant:
        found = self.variants.find(variant)
        if type(found.settings) not in self.variants.types_of_settings:
            raise InputError(f"{found.name} is not a variant of {self.name}")
        return found

    def default_variant(self, instance: Any, request: Request) -> str | Variant:
        """The best for this request. The goal of an estimate is "count"."""
        return self.plain_variant

    def keywords_of(self, variant: Variant) -> Mapping[str, Any]:
        """Those that the variant adds to a search."""
        return variant.search

    def is_random(self, variant: Variant | None, verb: str) -> bool:
        """Whether it uses the seed. None stands for the default."""
        return False

    def portable(self, variant: Variant) -> Variant:
        """In a form that can be sent to another process."""
        return variant

    # Searching.

    def problem(self, instance: Any, variant: Variant, seed: int) -> Problem:
        """The variant's tree."""
        raise NotImplementedError

    def own_method(self, variant: Variant, request: Request) -> Method | None:
        """A method that takes the instance itself, for a variant that is no plain search of `problem`."""
        return None

    def verified(self, problem: Any, solution: Any) -> Any:
        """The solution as users get it, once code that shares no logic with the search has checked it."""
        if not problem.valid(solution):
            raise RuntimeError(f"the search returned {solution!r}, which is no solution")
        return solution

    def asked(
        self, instance: Any, variant: Choice, goal: str, keywords: Mapping[str, Any], improved: Progress | None = None
    ) -> tuple[Variant, Request]:
        """The caller's keywords take the place of the variant's."""
        request = Request.of(goal, keywords, improved)
        chosen = self.find(variant or self.default_variant(instance, request))
        if own := self.keywords_of(chosen):
            unset = [name for name in own if keywords.get(name) is None or keywords[name] is getattr(Request, name)]
            request = request.but(**{name: own[name] for name in unset})
        return chosen, request

    def search(
        self, instance: Any, variant: Choice, goal: str, keywords: Mapping[str, Any], improved: Progress | None = None
    ) -> Result:
        return self.run(instance, *self.asked(instance, variant, goal, keywords, improved))

    def run(self, instance: Any, variant: Variant, request: Request) -> Result:
        if method := self._own_method(variant, request):
            return method.search(instance, request)
        began = perf_counter()
        problem = self.problem(instance, variant, request.seed)
        result = method_for(request).search(problem, request, set_up=perf_counter() - began)
        if not result.solutions:
            return result
        return amended(result, type(result), solution=self.verified(problem, result.solution))

    def solutions(self, instance: Any, variant: Choice, keywords: Mapping[str, Any]) -> Solutions:
        return self.listing(instance, *self.asked(instance, variant, "list", keywords))

    def listing(self, instance: Any, variant: Variant, request: Request) -> Solutions:
        if method := self._own_method(variant, request):
            return method.listing(instance, request)
        problem = self.problem(instance, variant, request.seed)
        found = method_for(request).listing(problem, request)
        is_verified = hooks_of(problem).solutions_at is not None
        return found if is_verified else found.mapped(lambda solution: self.verified(problem, solution))

    def estimate(self, instance: Any, variant: Choice, keywords: Mapping[str, Any]) -> Estimate:
        """With the keywords of `clew.estimate`."""
        chosen = self.find(variant or self.default_variant(instance, Request(goal="count", method="depth-first")))
        return estimate(self.problem(instance, chosen, 0), **keywords)

    def check_request(self, variant: Variant, request: Request) -> None:
        """Refuse what the method can't do, for a subclass that answers an instance without calling the method."""
        (self._own_method(variant, request) or method_for(request)).check(request)

    def _own_method(self, variant: Variant, request: Request) -> Method | None:
        method = self.own_method(variant, request)
        if method and request.method:
            raise InputError(f"{method.name} is a method of its own, so it takes no other{method.advice}")
        return method

    # Showing.

    def text(self, instance: Any, solution: Any, in_one_line: bool) -> str:
        return str(solution)

    def near_miss(self, result: Any, show: Callable[[Any], str]) -> str | None:
        """What `solve` prints if it has stopped with no solution, in place of the usual words."""
        return None

    def fields(self, result: Result) -> dict[str, Any]:
        """As `--json` prints it."""
        best = {} if result.best is None else {"best": result.best, "score": result.score}
        return result.statistics() | {"solution": result.solution} | best

    def record(self, result: Any) -> dict[str, Any]:
        """What a study keeps of a run, beyond its statistics. `columns` and `curves` put it in the report."""
        return {}

    def exhibit(self, records: Sequence[dict[str, Any]]) -> Exhibit | None:
        return None


def literal(word: str) -> Any:
    """A Python literal, or else text."""
    try:
        return ast.literal_eval(word)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return word


def with_bools(function: Any, values: Sequence[Any], named: dict[str, Any]) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The word `false` is text, which counts as true. For a parameter whose default is a bool, it means False."""
    parameters = inspect.signature(function).parameters
    flags = {name for name, parameter in parameters.items() if isinstance(parameter.default, bool)}
    names = [name for name, parameter in parameters.items() if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]

    def meant(name: str, value: Any) -> Any:
        is_word = name in flags and isinstance(value, str)
        return {"true": True, "false": False}.get(value.lower(), value) if is_word else value

    return (*map(meant, names, values), *values[len(names) :]), {name: meant(name, named[name]) for name in named}


def paths_of(pattern: str | Path, folder: Path) -> list[Path]:
    return [folder / name for name in sorted(glob.glob(str(pattern), root_dir=folder))] or [folder / pattern]


def called(function: Any, *arguments: Any, **keys: Any) -> Any:
    """A wrong argument is bad input."""
    try:
        inspect.signature(function).bind(*arguments, **keys)
    except TypeError as error:
        names = ", ".join(inspect.signature(function).parameters)
        raise InputError(f"this instance: {error}; the arguments are {names}") from None
    return function(*arguments, **keys)


def items_of(words: Sequence[str], most: int) -> list[Any]:
    """Words, or one list with commas. `1..5` is five numbers, cut just past `most`. A number stays as it was typed."""
    items: list[Any] = []
    for word in words[0].strip("[]").split(",") if len(words) == 1 else words:
        if span := SPAN.fullmatch(word):
            items += range(int(span[1]), int(span[2]) + 1)[: most + 1]
        else:
            number = literal(word)
            items.append(number if type(number) in (int, float) and str(number) == word else word)
    return items
