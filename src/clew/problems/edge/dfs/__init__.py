"""Depth-first search for edge matching, as readable `Problem`s."""
