"""Solving and counting. Every board that comes out is checked and scored by `board`, not by its solver."""

import os
from typing import Any, Unpack, cast

from clew.core.problem import Problem
from clew.errors import InputError
from clew.files import StrPath
from clew.methods.estimate import Estimate
from clew.problems.edge.best.boards_file import BoardsFile, KeptResult
from clew.problems.edge.best.method import BestBoard
from clew.problems.edge.best.sieve import Sieve
from clew.problems.edge.kind import EDGE
from clew.problems.edge.model.board import Board
from clew.problems.edge.model.puzzle import Puzzle
from clew.problems.edge.result import EdgeResult
from clew.problems.edge.variants import BEST_FOR_COUNTING, BEST_FOR_SOLVING
from clew.problems.variants import Choice, Variant
from clew.running.request import Keywords, Request
from clew.running.result import amended
from clew.running.search import Solutions


def solve(
    puzzle: Puzzle,
    variant: Choice = None,
    *,
    from_board: Board | None = None,
    keep: int | None = None,
    boards: StrPath | None = None,
    **keywords: Unpack[Keywords],
) -> EdgeResult:
    """Search for a perfect board, and return the best board found, whether or not it is perfect.

    Takes the keywords of `clew.solve`.

    Args:
        puzzle: The `Puzzle` to solve.
        variant: The algorithm to use. The default is "auto", which runs for at most 60 s if you give no limit. Some
            keywords change the default: for example, `width` selects "beam".
        from_board: A board to start from. The result is never worse than it, and the beam and "auto" try to repair it.
        keep: Save each distinct board that scores at least this much. It needs `boards`.
        boards: The file to add those boards to. The result's `kept` is then the number that this run added.

    Returns:
        An `EdgeResult`. Its `board` is the best board, and its `solution` is `None` unless a perfect board was found.
    """
    if (keep is None) != (boards is None):
        raise InputError("keep gives the least score and boards gives the file, so each needs the other")
    chosen, request = EDGE.asked(
        puzzle, variant or (BEST_FOR_SOLVING if from_board and not keywords.get("width") else None), "solve", keywords
    )
    if from_board and not EDGE.own_method(chosen, request):
        raise InputError(f"{chosen.name} searches from an empty board; auto and beam can start from yours")
    if keep is None or boards is None:
        return _solve(puzzle, chosen, request, from_board, None)
    if request.limit != 1:
        raise InputError("keep is for a search that stops at the first perfect board, so it takes no limit")
    if request.checkpoint is not None and os.path.realpath(request.checkpoint) == os.path.realpath(boards):
        raise InputError(f"{os.fspath(boards)}: the checkpoint would overwrite the boards")
    with BoardsFile(boards, puzzle, keep, chosen.name) as file:
        result = _solve(puzzle, chosen, request, from_board, file)
        file.take([result.board])
        return amended(result, KeptResult, kept=file.added, kept_in_all=len(file))


def _solve(
    puzzle: Puzzle, variant: Variant, request: Request, start: Board | None, file: BoardsFile | None
) -> EdgeResult:
    if EDGE.own_method(variant, request):
        if request.method:
            EDGE.check_request(variant, request)  # which refuses it
        return cast(EdgeResult, BestBoard(variant, start, file).search(puzzle, request))
    if file is None:
        return cast(EdgeResult, EDGE.run(puzzle, variant, request))

    def progress(result: Any) -> None:
        file.take([result.board])
        if request.progress:
            request.progress(result)

    return cast(EdgeResult, EDGE.run(puzzle, variant, request.but(progress=progress), Sieve(file.least, file.take)))


def count(
    puzzle: Puzzle, variant: Choice = None, *, fix_corner: bool = False, **keywords: Unpack[Keywords]
) -> EdgeResult:
    """Count the perfect boards, and return an `EdgeResult` whose `solutions` is the count.

    Boards that look alike are counted separately if they differ in a piece's number or rotation. The default variant is
    "naive-codegen". Takes the keywords of `clew.solve`.

    A puzzle without pins has each solution in four rotations, or in two if the board is not square. With
    `fix_corner=True`, the search finds only one of them, and the full count is the result's `solutions` times its
    `turns`. A puzzle with pins refuses `fix_corner`.
    """
    return cast(EdgeResult, EDGE.search(puzzle, variant, "count", {**keywords, "fix_corner": fix_corner}))


def solutions(
    puzzle: Puzzle, variant: Choice = None, *, fix_corner: bool = False, **keywords: Unpack[Keywords]
) -> Solutions:
    """Return a lazy iterator over the perfect boards, each a `Board`.

    `fix_corner` is as in `count`. Takes the keywords of `clew.solve`.
    """
    return EDGE.solutions(puzzle, variant, {**keywords, "fix_corner": fix_corner})


def estimate(puzzle: Puzzle, variant: Choice = None, *, fix_corner: bool = False, **keywords: Any) -> Estimate:
    """Predict the nodes, solutions and time of `count`, and return an `EdgeEstimate`.

    `fix_corner` is as in `count`. Takes the keywords of `clew.estimate`.
    """
    return EDGE.estimate(puzzle, variant, {**keywords, "fix_corner": fix_corner})


def problem(puzzle: Puzzle, variant: Choice = None, seed: int = 0) -> Problem:
    """Return a backtracking variant's search as a `clew.Problem`, to pass to `clew.check` or `clew.trace`.

    The default variant is "naive-codegen". `seed` is for a variant that tries the pieces in a random order.
    """
    return EDGE.problem(puzzle, EDGE.find(variant or BEST_FOR_COUNTING), seed)
