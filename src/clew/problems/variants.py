"""Variants: named settings of a method, each one step from its parent, so that a study can price the step."""

import dataclasses
import difflib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from clew.errors import InputError

NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}")


@dataclass(frozen=True)
class Variant:
    """`settings` is a frozen dataclass, whose type is the method. `change` says in a line what is new.

    A variant differs from its parent in exactly one setting. Another method starts a root, with no parent.
    Node rates are comparable only within a `family`.
    """

    name: str
    family: str
    parent: "Variant | None"
    change: str
    settings: Any

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and NAME.fullmatch(self.name)):
            raise InputError(f"a variant's name is up to 64 letters, digits and _.+-, not {self.name!r}")
        if not dataclasses.is_dataclass(self.settings) or isinstance(self.settings, type):
            raise TypeError(f"the settings of variant {self.name} must be an instance of a dataclass")
        if self.parent is None:
            return
        if type(self.settings) is not type(self.parent.settings):
            raise InputError(f"variant {self.name} is another method than {self.parent.name}, so it must be a root")
        if len(self.changed) != 1:
            differs = f"in {' and '.join(self.changed)}" if self.changed else "in none"
            raise InputError(
                f"variant {self.name} must differ from {self.parent.name} in one setting, but differs {differs}"
            )

    @property
    def values(self) -> dict[str, Any]:
        """Every setting by name."""
        return {it.name: getattr(self.settings, it.name) for it in dataclasses.fields(self.settings)}

    @property
    def changed(self) -> dict[str, Any]:
        """The settings that differ from the parent's."""
        inherited = self.parent.values if self.parent else self.values
        return {name: value for name, value in self.values.items() if value != inherited[name]}

    def child(self, name: str, change: str = "", /, *, family: str | None = None, **setting: Any) -> "Variant":
        """A variant that changes one setting of this one."""
        for unknown in setting.keys() - self.values.keys():
            raise InputError(f"variant {name}: there is no setting {unknown!r}; there are {', '.join(self.values)}")
        try:
            settings = dataclasses.replace(self.settings, **setting)
        except InputError as error:
            raise InputError(f"variant {name}: {error}") from None
        change = change or ", ".join(f"{key} = {value}" for key, value in setting.items())
        return Variant(name, family or self.family, self, change, settings)


class Variants(Mapping[str, Variant]):
    """A problem's variants by name. It can't be changed; `including` gives a larger one."""

    def __init__(self, variants: Iterable[Variant]) -> None:
        self._by_name: dict[str, Variant] = {}
        for variant in variants:
            self._add(variant)

    def _add(self, variant: Variant) -> None:
        if variant.parent:
            self._add(variant.parent)
        if self._by_name.setdefault(variant.name, variant) != variant:
            raise InputError(f"there are two variants named {variant.name}")

    def including(self, *variants: Variant) -> "Variants":
        return Variants([*self.values(), *variants])

    def find(self, variant: "str | Variant") -> Variant:
        if isinstance(variant, Variant):
            return variant
        if not isinstance(variant, str) or variant not in self._by_name:
            close = difflib.get_close_matches(str(variant), self, n=1)
            guess = f" Did you mean {close[0]}?" if close else ""
            raise InputError(f"there is no variant {variant!r}.{guess} The variants are {', '.join(self)}")
        return self[variant]

    def tree(self, parent: Variant | None = None, depth: int = 0) -> Iterator[tuple[int, Variant]]:
        """Each variant after its parent, with its distance from its root."""
        for variant in self.values():
            if variant.parent == parent:
                yield depth, variant
                yield from self.tree(variant, depth + 1)

    def __getitem__(self, name: str) -> Variant:
        return self._by_name[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_name)

    def __len__(self) -> int:
        return len(self._by_name)


def check_choice(setting: str, value: Any, choices: Iterable[Any]) -> None:
    known = list(choices)
    if not any(value == it and type(value) is type(it) for it in known):
        raise InputError(f"{setting} must be one of {', '.join(map(str, known))}, not {value!r}")
