"""N queens: one in each row, with no two on a column or a diagonal."""

from clew.problems.queens.rows import Queens, is_valid
from clew.problems.queens.solver import count, estimate, problem, solutions, solve
from clew.problems.queens.variants import VARIANTS

__all__ = ["VARIANTS", "Queens", "count", "estimate", "is_valid", "problem", "solutions", "solve"]
