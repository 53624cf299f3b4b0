"""The tuned kernel for `propagation`, on grids up to 9x9: sixteen searches at once, one in each lane of a vector.

A cell is one vector of 16-bit candidate masks. Every rule is then a few whole-vector operations with no branch,
and a lane that finishes its puzzle takes the next.
"""
