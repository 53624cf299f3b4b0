"""Beam search with breaks: fill the cells in order, and keep only the most promising partial boards at each.

`outlook` judges a partial board, `route` prepares the cells and their lists of tiles, `sweep` is the kernel,
and `search` fits passes of it to the time.
"""
