"""Conflict-driven clause learning (Marques-Silva and Sakallah), for the large grids that defeat backtracking.

A variable says that a cell holds a digit. It is in four groups, and exactly one variable of a group is true.
What this search does next depends on what it has learnt, so it is no `Problem`: it would break the replay rule.
"""
