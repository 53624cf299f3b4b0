"""The classic generators as subjects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clew.errors import InputError
from clew.problems.combinatorics.classics import CLASSICS
from clew.problems.combinatorics.items import MOST_ITEMS, checked_size
from clew.problems.kind import Subject, called, literal
from clew.problems.variants import Variants

SPAN = re.compile(r"(-?\d{1,18})\.\.(-?\d{1,18})")
NEEDED = {"combinations": "k", "strings": "length", "subset-sum": "target", "budget": "budget"}
SUMS = ("subset-sum", "budget")

Instance = tuple[tuple[Any, ...], dict[str, Any]]


@dataclass(frozen=True)
class Classic(Subject):
    """An instance is the class's arguments, by position and by name."""

    key: str

    @property
    def name(self) -> str:
        return self.key

    @property
    def variants(self) -> Variants:
        return CLASSICS[self.key].variants

    @property
    def plain_variant(self) -> str:
        return "pruned" if "pruned" in self.variants else CLASSICS[self.key].default

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        """A size, or a table of the class's arguments."""
        if not isinstance(entry, dict):
            return [(str(entry), self.sized(entry))]
        keys = {key: it for key, it in entry.items() if key != "name"}
        self.problem(None, ((), keys), 0)
        return [(str(entry.get("name") or " ".join(f"{key}={it}" for key, it in keys.items())), ((), keys))]

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Instance:
        keys = {name: it.split(",") if name.startswith("forbid") else literal(it) for name, it in named.items()}
        if "forbid" in keys:
            keys["forbidden"] = keys.pop("forbid")
        if (needed := NEEDED.get(self.key)) and needed not in keys and not (self.key == "strings" and len(words) > 1):
            raise InputError(f"{self.key} needs {'-' if needed == 'k' else '--'}{needed} N")
        if self.key == "parentheses":
            return tuple(map(literal, words)), keys
        if self.key == "strings":
            return (*words[:1], *map(literal, words[1:2]), *([words[2:]] if words[2:] else [])), keys
        if len(words) == 1 and words[0].isdecimal() and self.key not in SUMS:
            return (range(1, checked_size("N", int(words[0])) + 1),), keys
        return (items_of(words),), keys

    def sized(self, size: int) -> Instance:
        return CLASSICS[self.key].sized(checked_size("a size", size)), {}

    def space(self, instance: Instance) -> int:
        return int(self.problem(None, instance, 0).space())

    def identity(self, instance: Instance) -> Any:
        return instance

    def problem(self, variant: Any, instance: Instance, seed: int) -> Any:
        classic, (arguments, keys) = CLASSICS[self.key], instance
        settings = classic.settings(variant)
        for name in keys.keys() & settings.keys():
            raise InputError(f"{name} is a setting, so a variant chooses it")
        return classic.labelled(called(classic.maker, *arguments, **keys, **settings), variant)


def items_of(words: Sequence[str]) -> list[Any]:
    """Words, or one list with commas. `1..5` is five numbers. A number stays as it was typed."""
    items: list[Any] = []
    for word in words[0].strip("[]").split(",") if len(words) == 1 else words:
        if span := SPAN.fullmatch(word):
            items += range(int(span[1]), int(span[2]) + 1)[: MOST_ITEMS + 1]
        else:
            number = literal(word)
            items.append(number if type(number) in (int, float) and str(number) == word else word)
    return items
