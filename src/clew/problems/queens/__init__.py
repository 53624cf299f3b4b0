"""The N queens puzzle: place n queens on an n by n board so that no two share a row, column or diagonal.

A solution is a tuple with the column of each row's queen, counted from 0, such as `(1, 3, 0, 2)`. A function's
`variant` chooses the algorithm. It is a name in `VARIANTS`, such as "bitboard", or a `clew.Variant`. `n` may be up to
10,000, or up to 31 for the variants "bitboard" and "symmetric".
"""

from clew.problems.queens.rows import Queens, is_valid
from clew.problems.queens.solver import count, estimate, problem, solutions, solve
from clew.problems.queens.variants import VARIANTS

__all__ = ["VARIANTS", "Queens", "count", "estimate", "is_valid", "problem", "solutions", "solve"]
