"""The data structures for exact cover."""

from dataclasses import dataclass

from clew.errors import InputError, check_choice
from clew.problems.cover.base import CoverSearch
from clew.problems.cover.bounded.cells import BoundedCells
from clew.problems.cover.bounded.links import BoundedLinks
from clew.problems.cover.bounded.masks import BoundedMasks
from clew.problems.cover.cells import Cells
from clew.problems.cover.links import Links
from clew.problems.cover.masks import Masks
from clew.problems.cover.model import Cover
from clew.problems.variants import Variant, Variants

# Bit sets are the default up to these sizes, and refused above four times them.
# docs/measurements/solvers.md has the measurements.
MASK_ITEMS, MASK_OPTIONS = 256, 12_000
SEARCHES: dict[str, tuple[type[CoverSearch], type[CoverSearch]]] = {  # without multiplicities, and with them
    "links": (Links, BoundedLinks),
    "cells": (Cells, BoundedCells),
    "masks": (Masks, BoundedMasks),
}


@dataclass(frozen=True)
class Structure:
    structure: str = "links"

    def __post_init__(self) -> None:
        check_choice("structure", self.structure, SEARCHES)

    def problem(self, cover: Cover) -> CoverSearch:
        if self.structure == "masks" and not (_suits_masks(cover, 4) or _has_long_options(cover, 4)):
            raise InputError("this problem is too large for bit sets; use dancing-cells")
        plain, bounded = SEARCHES[self.structure]
        return bounded(cover) if cover.bounds else plain(cover)


LINKS = Variant("dancing-links", "cover", None, "rings of entries, linked both ways", Structure())
CELLS = LINKS.child("dancing-cells", "sparse sets of entries", structure="cells")
MASKS = LINKS.child("bit-sets", "the options that fit, as one bit set", structure="masks")
VARIANTS = Variants([CELLS, MASKS])


def _suits_masks(cover: Cover, slack: int = 1) -> bool:
    return (
        cover.primary <= slack * MASK_ITEMS
        and max(len(cover.options), len(cover.items), len(cover.entries) // 16) <= slack * MASK_OPTIONS
    )


def _has_long_options(cover: Cover, slack: int = 1) -> bool:
    """With multiplicities, bit sets pay for each item at a node, and the others for each entry that they hide.

    The constants are where the two were measured to cross. The tables grow with the options, so those have a cap.
    """
    length = len(cover.entries) / max(len(cover.options), 1)
    return (
        bool(cover.bounds)
        and cover.primary <= slack * min(48 * length**1.5, 8 * MASK_ITEMS)
        and max(len(cover.options), len(cover.items), len(cover.entries) // 32) <= max(slack, 2) * MASK_OPTIONS
    )


def fastest_for(cover: Cover) -> Variant:
    if _suits_masks(cover) or _has_long_options(cover):
        return MASKS
    return LINKS if cover.bounds else CELLS
