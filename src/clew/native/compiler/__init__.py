"""Everything that imports Numba, and every use of its internals."""
