"""What a user writes."""

from collections.abc import Iterable
from typing import Any, Literal

from clew.errors import InputError, check_choice
from clew.protocols import Extensions

NO_INCUMBENT = 2**62


class Problem(Extensions):
    """The base class for a search problem, whose methods describe a search tree.

    Build the state in `__init__`, which is ordinary Python. Then override the methods below, called hooks, which read
    and change that one shared state. `options`, `choose` and `complete` are required, and most problems need `undo`. A
    hook that you leave out costs nothing. A hook's `depth` is the number of choices made so far, which is 0 at the
    root.

    What a hook returns must depend only on the choices on the path from the root, and never on branches that were
    searched earlier. clew relies on this to rebuild a node from its path, for workers and checkpoints.

    Settings go in the class statement, as in `class Mine(clew.Problem, undo="auto")`:

    - `undo="auto"` makes clew restore whatever `choose` changed. The class must then not define `undo`.
    - `arithmetic="wrap"` gives compiled code 64-bit integers that wrap around. The default is "exact".
    - `bounds_check=False` removes the index checks of this class, so a wrong index can corrupt memory. Subclasses don't
      inherit this setting.
    - `depth_limit=N` makes a search raise `DepthLimitError` if it goes deeper than N. The default is 1,000,000.

    Attributes:
        incumbent: In `minimize` and `maximize`, the cost of the best solution so far, which any hook may read. Before
            the first solution it is `2**62` or infinity, negated for `maximize`.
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
        """Return or yield the options to try at this node, in order. Required.

        An option may be any value. A `range` and `clew.bits(mask)` are the fastest iterables to return.
        """
        raise NotImplementedError

    def allowed(self, depth: int, option: Any) -> bool:
        """Return whether the option may be chosen. By default every option may.

        This is called before `choose`. A refused option counts as an attempt in the statistics, but not as a node.
        """
        return True

    def choose(self, depth: int, option: Any) -> None:
        """Apply the option to the state, which moves the search down to a child node. Required."""
        raise NotImplementedError

    def undo(self, depth: int, option: Any) -> None:
        """Take back the option, by restoring whatever `choose` changed that a later decision reads.

        It gets the same `depth` and `option` as the call of `choose` that it reverses.
        """

    def viable(self, depth: int) -> bool:
        """Return whether this node can still lead to a solution. Returning false cuts the branch.

        This is the place for look-ahead. It is called on entering every node.
        """
        return True

    def complete(self, depth: int) -> bool:
        """Return whether this node is a leaf, with no more choices to make. Required."""
        raise NotImplementedError

    def accept(self, depth: int) -> bool:
        """Return whether this node is a solution. By default, every complete node is one.

        It is called only for viable nodes. If it accepts a node that is not a leaf, the search goes on below it.
        """
        return self.complete(depth)

    def weight(self, depth: int) -> int:
        """Return how many solutions this one stands for in `clew.count`. The default is 1.

        For example, a search that leaves out the mirror image of each solution returns 2.
        """
        return 1

    def score(self, depth: int) -> float:
        """Return how good this node is, so that a search can report the best node that it reached.

        If you define it, `Result.best` is the path to the first node with the highest score, and `Result.score` is that
        score. A beam search also uses it to rank nodes.
        """
        return 0

    def cost(self, depth: int) -> float:
        """Return the value of this solution, which `clew.minimize` and `clew.maximize` optimise.

        Any hook may read the best cost so far as `self.incumbent`. With the keyword `dominance`, this is called at
        inner nodes too, and must return the cost so far.
        """
        return 0

    def bound(self, depth: int) -> float:
        """Return the best cost that any solution below this node could have.

        That is a lower bound for `clew.minimize`, and an upper bound for `clew.maximize`. The branch is cut unless its
        bound beats `self.incumbent`, the best cost so far.
        """
        return 0

    def key(self, depth: int) -> Any:
        """Return a hashable value that identifies the state, so that the search can be memoised.

        Nodes with the same depth and key must have the same subtree, since clew searches it only once. `clew.minimize`
        and `clew.maximize` use the key only if they are given `dominance`.
        """
        return 0

    def solution(self) -> Any:
        """Return the solution that the current state represents, in whatever form you want.

        If you don't define it, a solution is the tuple of the options chosen. This method is never compiled, so it may
        use any Python.
        """
        raise NotImplementedError

    def valid(self, solution: Any) -> bool:
        """Return whether a finished solution is correct, without relying on the search's own logic.

        `clew.check` uses it to test your pruning. This method is never compiled, so it may use any Python.
        """
        return True
