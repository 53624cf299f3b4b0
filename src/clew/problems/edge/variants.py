"""The edge-matching variants that clew ships."""

from clew.engine.variants import Variant, Variants
from clew.problems.edge.backtracker import Backtracker

_clean = Variant("naive-clean", "fixed order", None, "row-major, as listed, no look-ahead, strict", Backtracker())

VARIANTS = Variants([_clean, _clean.child("naive-codegen", "generated back end", backend="generated")])

BEST_FOR_SOLVING = BEST_FOR_COUNTING = "naive-codegen"
