"""Experiment grids: variants x instances x seeds, and reports on what each variant's one change buys."""

from clew.problems.registry import variants_of
from clew.study.plan import Study
from clew.study.records import read_records
from clew.study.report import report
from clew.study.runner import run
from clew.study.study_file import load

__all__ = ["Study", "load", "read_records", "report", "run", "variants_of"]
