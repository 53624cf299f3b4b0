"""Generated code for one puzzle, which searches the same tree as `FixedOrder` on the general loop.

A table-driven search spends most of its time on mispredicted branches. This one has none in its
common path. It filters sixteen candidates at once against a bit set of the free pieces, keeps one
such set a level so that nothing is undone, and links the levels that have candidates left so that
a retreat of any length is one conditional move.

`memory` lays out the data, `emit` writes the code, and `executor` runs it in the place of the loop.
"""
