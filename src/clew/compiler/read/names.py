"""The names that a function's code mentions. They are found without `reader`, since a cache hit needs only these."""

import dis
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from clew.native.bytecode import nested_codes

_OPS = dis.opmap
_GLOBAL_SHIFTS = {_OPS["LOAD_GLOBAL"]: 1, _OPS["STORE_GLOBAL"]: 0}


class Names(NamedTuple):
    globals: tuple[str, ...]
    imports: tuple[str, ...]
    attributes: frozenset[str]  # and some that are not


def names_in(code: CodeType) -> Names:
    """Those of nested functions too."""
    return _names_in(code, id(code))  # equal code may be from another file


@lru_cache(1024)
def _names_in(code: CodeType, _: int) -> Names:
    global_names, imports, attributes = dict[str, None](), dict[str, None](), set[str]()
    for part in nested_codes(code):
        argument = 0
        for operation, low in zip(part.co_code[::2], part.co_code[1::2], strict=True):
            argument |= low
            if operation in _GLOBAL_SHIFTS:
                global_names[part.co_names[argument >> _GLOBAL_SHIFTS[operation]]] = None
            elif operation == _OPS["IMPORT_NAME"]:
                imports[part.co_names[argument]] = None
            argument = argument << 8 if operation == dis.EXTENDED_ARG else 0
        attributes.update(part.co_names)
        for constant in part.co_consts:  # for getattr, and for the keywords of a class pattern
            attributes.update(
                item for item in (constant if type(constant) is tuple else [constant]) if type(item) is str
            )
    attributes.update([part for name in attributes if "." in name for part in name.split(".")])  # for attrgetter
    if "super" in attributes:
        global_names["super"] = None
    return Names(tuple(global_names), tuple(imports), frozenset(attributes))
