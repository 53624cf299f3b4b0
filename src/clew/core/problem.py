"""What a user writes."""

from collections.abc import Iterable
from typing import Any, Literal

from clew.errors import InputError, check_choice
from clew.protocols import Extensions

NO_INCUMBENT = 2**62


class Problem(Extensions):
    """A search tree, described by hooks over one shared state.

    Define `options`, `choose`, `complete` and usually `undo`. The other hooks cost nothing when absent.
    What a hook answers must depend only on the path from the root, never on branches searched before.

    Settings go in the class statement, as in `class Mine(Problem, undo="auto")`:
    `undo="auto"` has clew restore whatever `choose` changed;
    `arithmetic="wrap"` gives compiled code 64-bit ints that wrap around;
    `bounds_check=False` drops the index checks of this class, and not of its subclasses;
    `depth_limit` is the depth past which a search raises DepthLimitError.
    """

    incumbent: Any = NO_INCUMBENT

    def __init_subclass__(
        cls,
        bounds_check: bool = True,
        depth_limit: int | None = None,
        undo: Literal["auto"] | None = None,
        arithmetic: Literal["exact", "wrap"] | None = None,
        **rest: Any,
    ) -> None:
        super().__init_subclass__(**rest)
        cls._bounds_check = bounds_check
        if depth_limit is not None:
            cls._depth_limit = depth_limit
        if undo is not None:
            if undo != "auto":
                raise InputError(f'the setting undo must be "auto", not {undo!r}')
            cls._has_auto_undo = True
        if isinstance(vars(cls).get("undo"), str):
            raise TypeError(f'a setting goes in the class statement: class {cls.__name__}(clew.Problem, undo="auto")')
        if cls._has_auto_undo and "undo" in vars(cls):
            raise TypeError(f'{cls.__name__} has undo="auto", so it must not define undo')
        if arithmetic is not None:
            check_choice("arithmetic", arithmetic, ["exact", "wrap"])
            cls._wraps = arithmetic == "wrap"

    def options(self, depth: int) -> Iterable[Any]:
        """What to try at this node. A range and `clew.bits(mask)` are the fastest."""
        raise NotImplementedError

    def allowed(self, depth: int, option: Any) -> bool:
        """Whether the option may be chosen. A refused option is an attempt, not a node."""
        return True

    def choose(self, depth: int, option: Any) -> None:
        """Change the state to that of the child."""
        raise NotImplementedError

    def undo(self, depth: int, option: Any) -> None:
        """Restore whatever `choose` changed that a later decision reads."""

    def viable(self, depth: int) -> bool:
        """Look-ahead, tested on entering any node. False cuts the branch."""
        return True

    def complete(self, depth: int) -> bool:
        """Whether this node is a leaf."""
        raise NotImplementedError

    def accept(self, depth: int) -> bool:
        """Whether this viable node is a solution. The search goes on below an accepted inner node."""
        return self.complete(depth)

    def weight(self, depth: int) -> int:
        """How many solutions this one stands for in `count`."""
        return 1

    def score(self, depth: int) -> float:
        """If defined, the search keeps the path to the first node with the highest score."""
        return 0

    def cost(self, depth: int) -> float:
        """For `minimize` and `maximize`: the value of this solution. Hooks may read the best so far as `incumbent`.

        With `dominance`, it is asked at inner nodes too, for the cost so far.
        """
        return 0

    def bound(self, depth: int) -> float:
        """The best cost that anything below this node could have. Unless that beats `incumbent`, it is cut."""
        return 0

    def key(self, depth: int) -> Any:
        """Anything hashable. Nodes with the same depth and key have the same subtree, searched only once."""
        return 0

    def solution(self) -> Any:
        """Plain Python: the value of the present state. If not defined, a solution is its tuple of options."""
        raise NotImplementedError

    def valid(self, solution: Any) -> bool:
        """Plain Python: an independent test of a finished solution, for `clew.check`."""
        return True
