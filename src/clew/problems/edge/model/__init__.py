"""Puzzles, boards and their placements. No solver is imported here."""
