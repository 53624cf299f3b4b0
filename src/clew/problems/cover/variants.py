"""The data structures for exact cover."""

from dataclasses import dataclass

from clew.errors import InputError, check_choice
from clew.problems.cover.base import CoverSearch
from clew.problems.cover.cells import Cells
from clew.problems.cover.links import Links
from clew.problems.cover.masks import Masks
from clew.problems.cover.model import Cover
from clew.problems.variants import Variant, Variants

# Bit sets are the default up to these sizes, and refused above four times them. docs/cover.md has the measurements.
MASK_ITEMS, MASK_OPTIONS = 256, 12_000
SEARCHES = {"links": Links, "cells": Cells, "masks": Masks}


@dataclass(frozen=True)
class Structure:
    structure: str = "links"

    def __post_init__(self) -> None:
        check_choice("structure", self.structure, SEARCHES)

    def problem(self, cover: Cover) -> CoverSearch:
        if self.structure == "masks" and not _suits_masks(cover, 4):
            raise InputError("this problem is too large for bit sets; use dancing-cells")
        return SEARCHES[self.structure](cover)


LINKS = Variant("dancing-links", "cover", None, "rings of entries, linked both ways", Structure())
CELLS = LINKS.child("dancing-cells", "sparse sets of entries", structure="cells")
MASKS = LINKS.child("bit-sets", "the options that fit, as one bit set", structure="masks")
VARIANTS = Variants([CELLS, MASKS])


def _suits_masks(cover: Cover, slack: int = 1) -> bool:
    return (
        cover.primary <= slack * MASK_ITEMS
        and max(len(cover.options), len(cover.items), len(cover.entries) // 16) <= slack * MASK_OPTIONS
    )


def fastest_for(cover: Cover) -> Variant:
    return MASKS if _suits_masks(cover) else CELLS
