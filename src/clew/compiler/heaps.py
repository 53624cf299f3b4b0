"""The memory that compiled code runs in. Each thread has its own heap, with a stack, so threads share nothing."""

import ctypes
import mmap
import os
import sys
import threading
from contextlib import suppress

from clew.compiler.runtime import heap, hosted, state
from clew.compiler.runtime.state import FIELDS

WORD = {name: field.offset // 8 for name, field in FIELDS.items()}
STACK_BYTES = 1 << 30
STACK_MARGIN = 1 << 20  # for the frames that don't check
PINS = 1 << 22
SMALL_HEAP = 4 << 20  # beyond this, huge pages save more in faults than they waste
KEPT_PAGES = (64 << 20) // heap.PAGE  # a heap that grew larger is given back after its call

# Without this flag, Linux refuses to fork a process that has a mapping larger than its memory. Python 3.13 names it.
_NO_RESERVE = getattr(mmap, "MAP_NORESERVE", 0x4000 if sys.platform == "linux" else 0)
_HOSTED = (ctypes.py_object * len(hosted.OBJECTS))(*hosted.OBJECTS)


def _reserve(size: int) -> mmap.mmap:
    """Only addresses: the system gives memory as it is touched."""
    if hasattr(mmap, "MAP_PRIVATE"):
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | _NO_RESERVE)
    return mmap.mmap(-1, size)


def _address(memory: mmap.mmap) -> int:
    return ctypes.addressof(ctypes.c_char.from_buffer(memory))


def _physical_memory() -> int:
    with suppress(AttributeError, ValueError, OSError):
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    return 8 << 30


class Heap:
    def __init__(self) -> None:
        self.lock = threading.RLock()  # a generator may be stepped from another thread
        self.calls = 0  # that are under way
        self._free_pins: list[int] = []
        size = _physical_memory() * 7 // 8
        while True:
            try:
                self._lay_out(size >> heap.PAGE_BITS, min(STACK_BYTES, size // 2))
                break
            except (OSError, MemoryError):  # addresses are limited
                size //= 2
                if size < 32 << 20:
                    raise MemoryError("there is no room for the heap of compiled code") from None

    def _lay_out(self, pages: int, stack: int) -> None:
        size = pages * heap.PAGE
        sizes = {
            "address": state.STATE_BYTES,
            "base": size,
            "pages": pages * heap.PAGE_RECORD,
            "marks": size // heap.GRAIN,
        }
        sizes |= {"gray": size // 2, "pins": 8 * PINS, "stack_floor": stack & -mmap.PAGESIZE}
        self._regions = regions = {name: _reserve(size) for name, size in sizes.items()}
        with suppress(AttributeError, OSError):
            regions["base"].madvise(mmap.MADV_HUGEPAGE, SMALL_HEAP, size - SMALL_HEAP)
        self.words, self.pins = memoryview(regions["address"]).cast("q"), memoryview(regions["pins"]).cast("q")
        self.address = _address(regions["address"])
        top = _address(regions["stack_floor"]) + sizes["stack_floor"]
        settings = {name: _address(region) for name, region in regions.items()}
        settings["stack_floor"] += STACK_MARGIN
        settings |= {"stack_top": top, "own_stack": top, "page_count": pages, "pin_count": 1}
        settings |= {"threshold": heap.LEAST_THRESHOLD, "hosted": ctypes.addressof(_HOSTED)}
        for name, value in settings.items():
            self.words[WORD[name]] = value

    def new_pin(self) -> int:
        """The index of a word that keeps its value alive. Call it with the lock."""
        if not self._free_pins:
            if self.words[WORD["pin_count"]] == PINS:
                raise MemoryError(f"more than {PINS:,} compiled generators are under way")
            self._free_pins.append(self.words[WORD["pin_count"]])
            self.words[WORD["pin_count"]] += 1
        return self._free_pins.pop()

    def stop(self) -> None:
        """No handler will catch the next exception, and the changes made so far will be written back."""
        self.words[WORD["abandoned"]] = self.words[WORD["effects"]] = 1

    def free_pin(self, pin: int) -> None:
        self.pins[pin] = 0
        self._free_pins.append(pin)

    @property
    def is_worth_dropping(self) -> bool:
        return self.words[WORD["top"]] > KEPT_PAGES and len(self._free_pins) == self.words[WORD["pin_count"]] - 1


_local = threading.local()


def own_heap() -> Heap:
    found: Heap | None = getattr(_local, "heap", None)
    if found is None:
        found = _local.heap = Heap()
    return found


def give_back(used: Heap) -> None:
    if not used.calls and used.is_worth_dropping and getattr(_local, "heap", None) is used:
        _local.heap = None
