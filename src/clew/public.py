"""The names that `import clew` offers."""

from clew.checking import check
from clew.checking.report import Report
from clew.engine.api import Solutions, count, maximize, minimize, solutions, solve
from clew.engine.estimating import Estimate, estimate
from clew.engine.problem import Problem
from clew.engine.result import Result
from clew.engine.search import Search
from clew.engine.variants import Variant
from clew.engine.work import Work
from clew.errors import CompileError, DepthLimitError, InputError, InterpretedWarning
from clew.files import read_text
from clew.native.primitives import bits
from clew.view.trace import Trace, trace

__all__ = [
    "CompileError",
    "DepthLimitError",
    "Estimate",
    "InputError",
    "InterpretedWarning",
    "Problem",
    "Report",
    "Result",
    "Search",
    "Solutions",
    "Trace",
    "Variant",
    "Work",
    "bits",
    "check",
    "count",
    "estimate",
    "maximize",
    "minimize",
    "read_text",
    "solutions",
    "solve",
    "trace",
]
