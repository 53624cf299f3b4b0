"""Solving, counting and listing. Every placement that comes out is checked."""

from functools import partial
from itertools import chain, islice
from typing import Any, Unpack

from clew import api
from clew.api import Keywords, Solutions, split_keywords
from clew.core.problem import Label
from clew.errors import InputError, warn_unused
from clew.methods.estimate import Estimate
from clew.methods.estimate import estimate as estimate_of
from clew.methods.restarts import restarting
from clew.problems.queens.rows import MOST_IN_BITS, Board, checked_size, is_valid
from clew.problems.queens.variants import BITBOARD, PRUNED, RESTARTS, SYMMETRIC, VARIANTS, Fewest, RowByRow
from clew.problems.variants import Variant
from clew.running.limits import Limits, first_unless
from clew.running.result import Result
from clew.running.search import Progress, Search
from clew.sharing.options import Sharing
from clew.sharing.portfolio import portfolio

NODES_TO_SPARE = 2000  # beyond one for each queen, before a restart


def problem(n: int, variant: str | Variant | None = None, seed: int = 0) -> Board:
    """The search as a `Problem`; by default, `pruned`."""
    chosen = _find(variant or PRUNED)
    made: Board = chosen.settings.problem(checked_size(n), seed)
    made._label = Label(f"{n} queens", chosen.name, seed if isinstance(chosen.settings, Fewest) else 0, chosen.settings)
    return made


def solve(n: int, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Result:
    wants_a_tree = first_unless(keywords) != 1 or keywords.get("start")
    is_kept = keywords.get("checkpoint") or keywords.get("cluster")
    chosen = _find(variant or (_plain(n) if wants_a_tree else "fewest-options" if is_kept else RESTARTS))
    if wants_a_tree:
        return count(n, chosen, **{**keywords, "limit": first_unless(keywords)})
    if chosen.settings != RESTARTS.settings:
        board, keywords = _prepare(n, chosen, keywords)
        return _with_checked_solution(api.solve(board, **keywords), n)
    limits, progress, rest = split_keywords({**keywords, "limit": 1})

    def search(seed: int) -> Search:
        return Search(problem(n, chosen, seed), compiled=rest.get("compiled"))

    def run(seed: int, limits: Limits, progress: Progress | None) -> Result:
        return restarting(search, None, limits, progress, cap=checked_size(n) + NODES_TO_SPARE, opening=None, seed=seed)

    sharing = Sharing.of(keywords)
    sharing.refuse_for(f"the variant {chosen.name}")
    warn_unused(f"{chosen.name} has a random order of its own", shuffle=keywords.get("shuffle"))
    warn_unused(f"{chosen.name} keeps no table", memory=keywords.get("memory") is not None)
    workers = 1 if sharing.is_auto else sharing.size
    return _with_checked_solution(portfolio(run, workers, rest.get("seed") or 0, limits, progress), n)


def count(n: int, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Result:
    is_whole = checked_size(n) <= MOST_IN_BITS and not (keywords.get("start") or keywords.get("limit"))
    board, keywords = _prepare(n, _find(variant or (SYMMETRIC if is_whole else _plain(n))), keywords)
    return _with_checked_solution(api.count(board, **keywords), n)


def solutions(n: int, variant: str | Variant | None = None, **keywords: Unpack[Keywords]) -> Solutions:
    board, keywords = _prepare(n, _find(variant or _plain(n)), keywords)
    limits, _, rest = split_keywords(keywords)
    found = api.listing(partial(Search, board, **rest), keywords)
    found._through(lambda searched: islice(chain.from_iterable(map(board.images, searched)), limits.solutions))
    return found.mapped(lambda columns: _checked(columns, n))


def estimate(n: int, variant: str | Variant | None = None, **keywords: Any) -> Estimate:
    """Predict `count`, with the keywords of `clew.estimate`."""
    return estimate_of(problem(n, variant or (SYMMETRIC if checked_size(n) <= MOST_IN_BITS else PRUNED)), **keywords)


def _plain(n: int) -> Variant:
    """The fastest in which a path is the columns, in ascending order."""
    return BITBOARD if checked_size(n) <= MOST_IN_BITS else PRUNED


def _find(variant: str | Variant) -> Variant:
    found = VARIANTS.find(variant)
    if not isinstance(found.settings, RowByRow | Fewest):
        raise InputError(f"{found.name} is not a variant of queens")
    return found


def _prepare(n: int, variant: Variant, keywords: Keywords) -> tuple[Board, Keywords]:
    """A whole tree needs no restarts, so here they are left out."""
    is_random = getattr(variant.settings, "order", None) == "random"
    return problem(n, variant, keywords.get("seed") or 0), {**keywords, "shuffle": True} if is_random else keywords


def _checked(columns: tuple[int, ...], n: int) -> tuple[int, ...]:
    if not is_valid(columns, n):
        raise RuntimeError(f"the search returned a placement in which queens attack: {columns}")
    return columns


def _with_checked_solution(result: Result, n: int) -> Result:
    if result.solution is not None:
        _checked(result.solution, n)
    return result
