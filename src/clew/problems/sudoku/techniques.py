"""How hard a puzzle is, by the techniques that a person needs for it. This shares no code with the solvers.

The generator asks in a loop, so `difficulty` strikes out all that a technique allows at once, and words nothing.
An explanation finds the same patterns through `lockings` and `tight_sets`, and takes them one at a time.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import Any

from clew.errors import InputError
from clew.problems.sudoku.formats.values import as_grid
from clew.problems.sudoku.shape import Shape

LEVELS = ("singles", "locked-candidates", "pairs-and-triples", "guessing")
NICKNAMES = dict(zip(("easy", "medium", "hard", "expert"), LEVELS, strict=True))

Strikes = Iterator[tuple[int, int]]  # cells, each with digits that it can't hold


def checked_level(name: str) -> str:
    if name not in (*LEVELS, *NICKNAMES):
        raise InputError(f"the difficulty is one of {', '.join(LEVELS)} (or {', '.join(NICKNAMES)}), not {name!r}")
    return NICKNAMES.get(name, name)


def difficulty(puzzle: Any) -> str:
    """Return the puzzle's level, which names the hardest kind of technique needed to solve it.

    From the easiest, the levels are "singles", "locked-candidates", "pairs-and-triples" and "guessing". Each includes
    the techniques of those before it, and "guessing" means only that the first three are not enough. The puzzle should
    have exactly one solution, which is not checked. For a finer scale, use `rating`.

    Raises:
        InputError: If two givens clash, or a cell has no candidate.
    """
    grid = as_grid(puzzle)
    if clash := grid.clash():
        raise InputError(f"the puzzle has no solution: {clash}")
    candidates, level, hardest = list(grid.candidates), 0, 0
    while level < len(TECHNIQUES):
        before = sum(candidates)
        for cell, digits in TECHNIQUES[level](candidates, grid.shape):
            candidates[cell] &= ~digits
        if sum(candidates) < before:
            level, hardest = 0, max(hardest, level)
        elif all(mask.bit_count() == 1 for mask in candidates):
            return LEVELS[hardest]
        else:
            level += 1
    return LEVELS[-1]


def singles(candidates: list[int], shape: Shape) -> Strikes:
    for unit in _units(shape):
        settled = once = twice = 0
        for cell in unit:
            mask = candidates[cell]
            settled |= 0 if mask & mask - 1 else mask
            twice |= once & mask
            once |= mask
        lonely = once & ~twice & ~settled
        for cell in unit if lonely or settled & twice else ():
            if (mask := candidates[cell]) & mask - 1:
                yield cell, ~lonely if mask & lonely else settled


def locked_candidates(candidates: list[int], shape: Shape) -> Strikes:
    for _, _, locked, rest in lockings(candidates, shape):
        yield from ((cell, locked) for cell in rest)


def pairs_and_triples(candidates: list[int], shape: Shape) -> Strikes:
    """Naked: two or three cells have only as many digits. Hidden: two or three digits have only as many cells."""
    for unit in _units(shape):
        cells = [cell for cell in unit if candidates[cell] & candidates[cell] - 1]
        for chosen, digits in tight_sets({cell: candidates[cell] for cell in cells}, 2, 3):
            yield from ((cell, digits) for cell in cells if cell not in chosen)
        settled = union_at(candidates, [cell for cell in unit if cell not in cells])
        digits_left = [1 << shift for shift in range(shape.side) if not settled >> shift & 1]
        places = {digit: sum(1 << cell for cell in cells if candidates[cell] & digit) for digit in digits_left}
        for chosen, where in tight_sets(places, 2, 3):
            yield from ((cell, ~sum(chosen)) for cell in cells if where >> cell & 1)


TECHNIQUES = (singles, locked_candidates, pairs_and_triples)


def lockings(candidates: list[int], shape: Shape) -> Iterator[tuple[int, int, int, set[int]]]:
    """A unit, one that crosses it, the digits that the first has only where they cross, and the rest of the second."""
    for line, box, shared, rest_of_line, rest_of_box in _crossings(shape):
        for home, other, here, there in (
            (line, box, rest_of_line, rest_of_box),
            (box, line, rest_of_box, rest_of_line),
        ):
            if locked := union_at(candidates, shared) & ~union_at(candidates, here):
                yield home, other, locked, there


def tight_sets(masks: dict[int, int], *sizes: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """So many keys whose masks together have only as many bits, and those bits."""
    for size in sizes:
        for keys in combinations([key for key, mask in masks.items() if mask.bit_count() <= size], size):
            if (together := union_at(masks, keys)).bit_count() == size:
                yield keys, together


def union_at(masks: Any, keys: Any) -> int:
    together = 0
    for key in keys:
        together |= masks[key]
    return together


@cache
def _units(shape: Shape) -> list[list[int]]:
    return list(shape.units.tolist())


@cache
def _crossings(shape: Shape) -> list[tuple[int, int, set[int], set[int], set[int]]]:
    units = list(enumerate(map(set, _units(shape))))
    lines, boxes = units[: 2 * shape.side], units[2 * shape.side :]
    return [(i, j, line & box, line - box, box - line) for i, line in lines for j, box in boxes if line & box]
