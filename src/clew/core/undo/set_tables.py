"""A set's hash table, saved and put back as it was.

The order of a set, and the member that `pop` takes, depend on all that was ever added and removed. No method of `set`
can bring them back, yet `options` and each `choose` of a node must agree on what `next(iter(self.todo))` is.
"""

import ctypes
import struct
from typing import Any, NamedTuple

# PySetObject, as cpython/setobject.h declares it: fill, used, mask, table, hash, finger, and a small table of its own.
ENTRY_BYTES, SMALL_ENTRIES, WORD_BYTES = struct.calcsize("Pn"), 8, struct.calcsize("P")
FIELDS = struct.Struct(f"nnnPnn{SMALL_ENTRIES * ENTRY_BYTES}s")
START = object.__basicsize__

_Fields: Any = ctypes.c_char * FIELDS.size
_allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_size_t)(("PyMem_Malloc", ctypes.pythonapi))
_hold = ctypes.PYFUNCTYPE(None, ctypes.py_object)(("Py_IncRef", ctypes.pythonapi))


class Table(NamedTuple):
    members: set[Any]  # which keeps alive what the entries point to
    fields: bytes
    entries: bytes  # empty if the small table has them


def _is_laid_out_so() -> bool:
    if set.__basicsize__ != START + FIELDS.size + WORD_BYTES:
        return False
    sample = {1, 2, 3}
    sample.pop()
    fill, used, mask, address, _, finger, _ = FIELDS.unpack(_Fields.from_address(id(sample) + START).raw)
    return (fill, used, mask, finger, address) == (3, 2, SMALL_ENTRIES - 1, 2, id(sample) + START + 6 * WORD_BYTES)


IS_READABLE = _is_laid_out_so()


def table_of(target: set[Any]) -> Table:
    members = set.copy(target)
    if not IS_READABLE:
        return Table(members, b"", b"")
    fields = _Fields.from_address(id(target) + START).raw
    _, _, mask, address, _, _, _ = FIELDS.unpack(fields)
    return Table(members, fields, ctypes.string_at(address, (mask + 1) * ENTRY_BYTES) if mask >= SMALL_ENTRIES else b"")


def put_table(target: set[Any], table: Table) -> None:
    """Into the set that it was saved from. The set is empty until the last store, so an interrupt can only leak."""
    members, fields, entries = table
    set.clear(target)
    if not IS_READABLE:
        set.update(target, members)
        return
    if entries:
        if not (address := _allocate(len(entries))):
            raise MemoryError
        ctypes.memmove(address, entries, len(entries))
        fill, used, mask, _, *rest = FIELDS.unpack(fields)
        fields = FIELDS.pack(fill, used, mask, address, *rest)
    for member in members:
        _hold(ctypes.py_object(member))
    _Fields.from_address(id(target) + START).raw = fields
