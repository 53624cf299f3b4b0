"""Compare search strategies by running each variant on each instance with each seed.

Describe the experiment with `Study`, or read it from a TOML file with `load`. `run` carries it out and saves the
results. `report` then says which variant won, and what each variant's one change from its parent gained.
"""

from clew.problems.registry import variants_of
from clew.study.plan import Study
from clew.study.records import read_records
from clew.study.report import report
from clew.study.runner import run
from clew.study.study_file import load

__all__ = ["Study", "load", "read_records", "report", "run", "variants_of"]
