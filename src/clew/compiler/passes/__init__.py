"""Passes over word operations. They do what LLVM can't, since it doesn't know the heap: remove short-lived objects.

`sum(x * x for x in row)` makes a closure, a generator and an iterator. `inlining` brings all their code into one
function, `scalars` turns their fields into registers, and `threading` straightens the generator into a plain loop.
`records` then spells out the objects that are left.
"""
