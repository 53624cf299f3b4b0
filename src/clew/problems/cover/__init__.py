"""Exact cover, with colours and multiplicities (Knuth's XCC and MCC).

A problem has items, and options that each cover some of the items. A solution is a set of options that covers each
primary item exactly once, or as often as you specify. A secondary item may be covered at most once, or by any number of
options that give it the same colour.

A function's `variant` chooses the data structure. It is a name in `VARIANTS` ("dancing-links", "dancing-cells" or
"bit-sets") or a `clew.Variant`. By default clew picks one by the size of the problem.
"""

from clew.problems.cover.dlx import read
from clew.problems.cover.kind import CoverResult
from clew.problems.cover.model import Coloured, Cover
from clew.problems.cover.solver import count, problem, solutions, solve
from clew.problems.cover.variants import VARIANTS

__all__ = ["VARIANTS", "Coloured", "Cover", "CoverResult", "count", "problem", "read", "solutions", "solve"]
