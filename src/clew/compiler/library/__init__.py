"""Built-ins and the standard library, written in the language that the compiler takes.

A function here is compiled anew for each place that calls it, for the types that come there, and is then inlined.
Each follows CPython's order of evaluation and comparison, since a program can see those.
"""
