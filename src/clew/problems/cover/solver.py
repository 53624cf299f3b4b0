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
    """Find an exact cover. Takes the keywords of `clew.solve`.

    Args:
        options: A `Cover`, or the options in any form that `Cover` takes, such as `[["a", "b"], ["c"]]`.
        variant: The data structure to use, such as "dancing-links". By default clew picks one.
        primary: The primary items, as in `Cover`. Leave it out if `options` is a `Cover`.
        secondary: The secondary items, as in `Cover`. Leave it out if `options` is a `Cover`.

    Returns:
        A `CoverResult`, whose `solution` has the positions or the names of the chosen options.
    """
    return cast(CoverResult, COVER.search(_as_cover(options, primary, secondary), variant, "solve", keywords))


def count(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> CoverResult:
    """Count the exact covers, and return a `CoverResult` whose `solutions` is the count.

    Takes the same arguments as `solve`.
    """
    return cast(CoverResult, COVER.search(_as_cover(options, primary, secondary), variant, "count", keywords))


def solutions(
    options: Any,
    variant: Choice = None,
    *,
    primary: Items = None,
    secondary: Items = None,
    **keywords: Unpack[Keywords],
) -> Solutions:
    """Return a lazy iterator over the exact covers, each a tuple of the chosen options' positions or names.

    Takes the same arguments as `solve`.
    """
    return COVER.solutions(_as_cover(options, primary, secondary), variant, keywords)


def problem(options: Any, variant: Choice = None, *, primary: Items = None, secondary: Items = None) -> CoverSearch:
    """Return the search as a `clew.Problem`, to pass to `clew.check`, `clew.trace` or `clew.estimate`.

    The arguments are as in `solve`.
    """
    cover = _as_cover(options, primary, secondary)
    return COVER.problem(cover, COVER.find(variant or fastest_for(cover)), 0)


def _as_cover(options: Any, primary: Items, secondary: Items) -> Cover:
    if not isinstance(options, Cover):
        return Cover(options, primary, secondary)
    if primary is not None or secondary is not None:
        raise InputError("a Cover has its items already")
    return options
