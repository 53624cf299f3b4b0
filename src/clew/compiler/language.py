"""Fills the table. The first row that fits a call is used, so the particular ones come first."""

import importlib

from clew.compiler.ops import text

for _name in (
    *(
        f"ops.{name}"
        for name in (
            "logic",
            "numbers",
            "maths",
            "iteration",
            "sequences",
            "tables",
            "attributes",
            "construction",
            "type_tests",
            "overloading",
            "errors",
            "arrays",
            "entries",
        )
    ),
    *(
        f"library.{name}"
        for name in (
            "iterators",
            "sequences",
            "sets",
            "dicts",
            "text",
            "builtins",
            "ordering",
            "combining",
            "functions",
            "copying",
        )
    ),
):
    importlib.import_module(f"clew.compiler.{_name}")
text.delegate_the_rest()
