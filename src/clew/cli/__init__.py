"""The `clew` command: `main` assembles it, and the commands that serve every problem are defined here.

A built-in problem's commands come from its `Kind`: the shared verbs of `clew.terminal`, or a module of its own.
"""
