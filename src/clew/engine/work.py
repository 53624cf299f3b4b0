"""Unfinished parts of a tree, as plain data, and the way back into them."""

from collections.abc import Callable
from dataclasses import dataclass

from clew.engine import clock
from clew.engine.loop import NEEDS_ROOM
from clew.engine.stack import DONE, ENTER, LEAVE, NO_LIMIT, SCAN, Stack


@dataclass(frozen=True)
class Work:
    """A place in a tree, and what remains from there on. `Work(path)` is the subtree at `path`.

    If `entered`, the node at `path` has been counted and judged, and only its last `left` options
    remain (all, if None). `above` gives the number of options left at each of its nearest ancestors,
    outermost first. The work ends on leaving the outermost of them.
    """

    path: tuple[int, ...] = ()
    entered: bool = False
    left: int | None = None
    above: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "path", tuple(self.path))
        object.__setattr__(self, "above", tuple(self.above))
        if len(self.above) > len(self.path) or (self.left is not None and not self.entered):
            raise ValueError(f"{self} describes no place in a tree")

    @property
    def floor(self) -> int:
        return len(self.path) - len(self.above)

    def split(self) -> list["Work"]:
        """One piece for each level, deepest first. Their counts add up exactly to those of the whole."""
        ancestors = [Work(self.path[:depth], True, left) for depth, left in enumerate(self.above, self.floor)]
        return [Work(self.path, self.entered, self.left), *reversed(ancestors)]


def open_work(stack: Stack) -> Work | None:
    """What a paused search has yet to do."""
    if stack.phase == DONE or (stack.phase == LEAVE and stack.depth == stack.floor):
        return None
    path = stack.current_path()
    above = tuple(stack.options_left(depth) for depth in range(stack.floor, stack.depth))
    if stack.phase == LEAVE:
        return Work(path[:-1], True, above[-1], above[:-1])
    left = stack.options_left(stack.depth) if stack.phase == SCAN else None
    return Work(path, stack.phase != ENTER, left, above)


def go_to(work: Work, stack: Stack, advance: Callable[[], int]) -> None:
    """Take a fresh stack, and its problem, from the root to the start of the work.

    The loop itself takes each step, so the state is exactly what a search would have had there.
    """
    stack.tick = clock.NEVER
    stack.node_limit = stack.solution_limit = NO_LIMIT
    stack.reserve(len(work.path) + 1)
    for option in work.path:
        _open_node(work, stack, advance)
        _choose(work, option, stack, advance)
    if work.entered:
        _open_node(work, stack, advance)
        if work.left is not None:
            _check(work, 0 <= work.left <= stack.options_left(stack.depth), stack.depth, "has fewer options")
            stack.keep_last(work.left)
    stack.floor = work.floor
    stack.reset_counters()


def _open_node(work: Work, stack: Stack, advance: Callable[[], int]) -> None:
    while advance() == NEEDS_ROOM:
        stack.grow()
    _check(work, stack.phase == SCAN, stack.depth, "is a leaf, or is not viable")


def _choose(work: Work, option: int, stack: Stack, advance: Callable[[], int]) -> None:
    depth, options = stack.depth, stack.remaining()
    _check(work, option in options, depth, f"does not offer {option}")
    total = stack.options_left(depth)
    position = options.index(option)
    if depth >= work.floor:  # an option may be listed twice, so its place comes from what follows it
        position = total - 1 - work.above[depth - work.floor]
        _check(work, 0 <= position < total and options[position] == option, depth, "has other options")
    stack.keep_last(total - position)
    stack.fence = 0  # so that the loop returns before it enters the child
    advance()
    stack.fence = NO_LIMIT
    _check(work, stack.depth > depth, depth, f"does not allow {option}")


def _check(work: Work, holds: bool, depth: int, fault: str) -> None:
    if not holds:
        raise ValueError(f"the path is not in this problem's tree: the node at {work.path[:depth]} {fault}")
