"""The names that `import clew` offers."""

from clew.api import count, maximize, minimize, solutions, solve
from clew.checking import check
from clew.checking.report import Report
from clew.core.problem import Problem
from clew.core.work import Work
from clew.errors import CompileError, DepthLimitError, InputError, InterpretedWarning
from clew.files import read_text
from clew.methods.estimate import Estimate, estimate
from clew.native.primitives import bits
from clew.problems.variants import Variant
from clew.running.result import Result
from clew.running.search import Search, Solutions
from clew.tracing import Trace, trace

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
