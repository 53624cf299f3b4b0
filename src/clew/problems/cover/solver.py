"""Solving, counting and listing. Every solution that comes out is checked."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Unpack

from clew import api
from clew.api import Keywords, Solutions, split_keywords
from clew.core.problem import Label
from clew.errors import InputError
from clew.problems.cover.base import CoverSearch
from clew.problems.cover.model import Cover
from clew.problems.cover.variants import variant_for
from clew.problems.variants import Variant
from clew.running.result import Result

Choice = str | Variant | None
Items = Iterable[Hashable] | None


@dataclass(frozen=True, kw_only=True, repr=False)
class CoverResult(Result):
    """A solution is the options' positions from 0, or their names, in order. `reason` names an item in no option."""

    reason: str | None = None

    def statistics(self) -> dict[str, Any]:
        return super().statistics() | ({"reason": self.reason} if self.reason else {})


def solve(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> CoverResult:
    """`options` is a `Cover`, or with `primary` and `secondary` the arguments of one."""
    return _search(api.solve, _as_cover(options, primary, secondary), variant, keywords)


def count(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> CoverResult:
    return _search(api.count, _as_cover(options, primary, secondary), variant, keywords)


def solutions(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> Solutions:
    cover = _as_cover(options, primary, secondary)
    if cover.obstacle:
        keywords["compiled"] = False  # the root is the whole tree
    return api.solutions(problem(cover, variant), **keywords).mapped(lambda path: _named(cover, path))


def problem(options: Any, variant: Choice = None, *, primary: Items = None, secondary: Items = None) -> CoverSearch:
    """The search as a `Problem`, to check, trace or estimate."""
    cover = _as_cover(options, primary, secondary)
    chosen = variant_for(cover, variant)
    made: CoverSearch = chosen.settings.problem(cover)
    data = cover.primary, cover.starts, cover.entries, cover.colours
    made._label = Label("exact cover", chosen.name, data, chosen.settings)
    return made


def _as_cover(options: Any, primary: Items, secondary: Items) -> Cover:
    if not isinstance(options, Cover):
        return Cover(options, primary, secondary)
    if primary is not None or secondary is not None:
        raise InputError("a Cover has its items already")
    return options


def _search(function: Any, cover: Cover, variant: Choice, keywords: Keywords) -> CoverResult:
    began = perf_counter()
    split_keywords(keywords)
    made = problem(cover, variant)
    set_up = perf_counter() - began
    result = api.count(made, compiled=False) if cover.obstacle else function(made, **keywords)
    solution = None if result.solution is None else _named(cover, result.solution)
    fields: Any = vars(result) | {"solution": solution, "seconds": result.seconds + set_up}
    return CoverResult(**fields, reason=cover.obstacle)


def _named(cover: Cover, path: Sequence[int]) -> tuple[Any, ...]:
    if not cover.is_solution(path):
        raise RuntimeError(f"the search returned the options {path}, which are no exact cover")
    return tuple(cover.names[it] for it in sorted(path))
