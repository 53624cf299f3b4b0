"""Fills the table. The first row that fits a call is used, so the particular ones come first."""

import importlib

from clew.compiler.ops import text

for _name in (
    *(
        f"ops.{it}"
        for it in (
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
        f"library.{it}"
        for it in (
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
