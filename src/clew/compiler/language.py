"""Fills the table. The first row that fits a call is used, so the particular ones come first."""

import importlib

from clew.compiler.ops import text

_OPS = (
    "logic numbers maths iteration sequences tables attributes reflection construction flags type_tests overloading "
    "errors wrapping casts scalars elements arrays entries searching"
)
_LIBRARY = "iterators sequences sets dicts text builtins ordering combining functions copying searching arrays"
_ARRAYS = (
    "functions describing indexing elementwise reductions making rearranging ordering keys helpers complexes members"
)

for _package, _modules in (("ops", _OPS), ("library", _LIBRARY), ("arrays", _ARRAYS)):
    for _module in _modules.split():
        importlib.import_module(f"clew.compiler.{_package}.{_module}")
text.delegate_the_rest()
