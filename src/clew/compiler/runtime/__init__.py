"""What compiled code runs on: the heap, exact ints, strings, containers, and the bridge to Python's objects.

This is Python, but in the machine's terms. Every value is a 64-bit word that wraps, `//` and `%` truncate,
and memory is reached through `primitives.Field`. A function may use `if`, `while`, `for` over a `range`, `try`, and
the other functions here. An exception passes through callers by itself. `lower.routines` does the translation.

The package is compiled once for all programs. Only `hosted` and `wording` run in the interpreter.
The modules call each other in circles, so they import each other whole.
"""
