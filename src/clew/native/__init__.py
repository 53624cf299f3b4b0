"""Turns a plain function over plain objects into machine code. It knows nothing of searching.

Only `clew.native.compiler` imports Numba, and only when the cache has no entry.
"""
