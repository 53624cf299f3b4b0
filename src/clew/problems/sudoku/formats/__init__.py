"""Sudoku as people write it."""
