"""A code is a piece and its rotation as one number, `4 * piece + rotation`.

All but `codes_of` take NumPy arrays as well as ints. Kernels inline these functions, so they shift and mask.
"""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

ROTATION_BITS = 2
ROTATIONS = 1 << ROTATION_BITS  # of a piece, in clockwise quarter turns

Ints = TypeVar("Ints", int, NDArray[np.signedinteger[Any]])


def code_of(piece: Ints, rotation: int) -> Ints:
    return (piece << ROTATION_BITS) + rotation


def piece_of(code: Ints) -> Ints:
    """An empty cell's code, -1, gives -1."""
    return code >> ROTATION_BITS


def rotation_of(code: Ints) -> Ints:
    return code & (ROTATIONS - 1)


def codes_of(piece: int) -> range:
    return range(code_of(piece, 0), code_of(piece, ROTATIONS))


def code_count(pieces: Ints) -> Ints:
    """How many codes this many pieces have."""
    return pieces << ROTATION_BITS
