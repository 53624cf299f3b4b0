"""Solving, counting and listing. Every solution that comes out is checked."""

from collections.abc import Hashable, Iterable
from typing import Any, Unpack, cast

from clew.errors import InputError
from clew.problems.cover.base import CoverSearch
from clew.problems.cover.kind import COVER, CoverResult
from clew.problems.cover.model import Cover
from clew.problems.cover.variants import fastest_for
from clew.problems.variants import Choice
from clew.running.request import Keywords
from clew.running.search import Solutions

Items = Iterable[Hashable] | None


def solve(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> CoverResult:
    """`options` is a `Cover`, or with `primary` and `secondary` the arguments of one."""
    return cast(CoverResult, COVER.search(_as_cover(options, primary, secondary), variant, "solve", keywords))


def count(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> CoverResult:
    return cast(CoverResult, COVER.search(_as_cover(options, primary, secondary), variant, "count", keywords))


def solutions(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> Solutions:
    return COVER.solutions(_as_cover(options, primary, secondary), variant, keywords)


def problem(options: Any, variant: Choice = None, *, primary: Items = None, secondary: Items = None) -> CoverSearch:
    """The search as a `Problem`, to check, trace or estimate."""
    cover = _as_cover(options, primary, secondary)
    return COVER.problem(cover, COVER.find(variant or fastest_for(cover)), 0)


def _as_cover(options: Any, primary: Items, secondary: Items) -> Cover:
    if not isinstance(options, Cover):
        return Cover(options, primary, secondary)
    if primary is not None or secondary is not None:
        raise InputError("a Cover has its items already")
    return options
