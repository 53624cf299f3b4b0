"""The table of operations: a rule for each operator, built-in and method that the compiler writes code for itself.

A rule takes the builder and the arguments, and returns the result. What can be said in Python is in `library` instead.
"""
