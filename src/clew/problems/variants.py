"""Variants: named settings of a method, each one step from its parent, so that a study can price the step."""

import dataclasses
import difflib
import inspect
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from clew.core.problem import Problem
from clew.errors import InputError, located
from clew.methods.registry import method_for
from clew.running.request import KEYWORDS, Request
from clew.text import stable_repr

# The keywords of a search that a variant may set. The others belong to one run.
OF_A_RUN = {"time", "nodes", "limit", "seed", "workers", "checkpoint", "cluster", "start", "progress", "profile"}
SEARCH_KEYWORDS = KEYWORDS - OF_A_RUN
CLASS, SEED = "class", "seed"
NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,63}")


def spelt(value: Any) -> str:
    """A function or class by its name, and nothing by its address. Results files hold this, so it must not change."""
    return getattr(value, "__qualname__", None) or stable_repr(value)


def shown(value: Any) -> str:
    """A setting's value in a message."""
    is_plain = isinstance(value, str) or not (callable(value) or " at 0x" in str(value))
    return str(value) if is_plain else re.sub(r"[\w.]+\.<locals>\.", "", spelt(value))


def _wording(setting: Mapping[str, Any]) -> str:
    return ", ".join(f"{key} = {shown(value)}" for key, value in setting.items())


@dataclass(frozen=True)
class ClassSettings:
    """A user's whole class, or a function that makes a problem. Its parameters with defaults are its settings."""

    maker: Any
    named: Mapping[str, Any] = dataclasses.field(default_factory=dict, hash=False)  # those that a variant has set

    @property
    def takes_seed(self) -> bool:
        return SEED in inspect.signature(self.maker).parameters

    @property
    def values(self) -> dict[str, Any]:
        parameters = inspect.signature(self.maker).parameters.values()
        defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
        return (
            {CLASS: self.maker} | {name: value for name, value in defaults.items() if name != SEED} | dict(self.named)
        )


@dataclass(frozen=True)
class Variant:
    """A named configuration of a solver, which a study can compare with others.

    Each variant differs from its parent in exactly one setting, so that a study can measure the effect of that change.
    The usual way to make one is to call `child` on a built-in variant, as in
    `edge.VARIANTS["spiral-in"].child("spiral-fc", look_ahead="forward")`.

    A variant that uses another algorithm must be a root, with no parent. The exception is a class of your own, from
    `of_class`, which may have any parent.

    Attributes:
        name: The variant's name, of up to 64 letters, digits and the characters `_.+-`.
        family: The name of a group of variants whose nodes are alike. Node rates are comparable only within a family.
        parent: The variant that this one is compared with, or `None` for a root.
        change: One line that says what is new in this variant.
        settings: A frozen dataclass, such as `edge.Backtracker(...)`, whose type decides the algorithm.
        search: Keywords of `clew.solve` that the variant sets, such as `{"method": "beam"}`. Each counts as a setting.
    """

    name: str
    family: str
    parent: "Variant | None"
    change: str
    settings: Any
    search: Mapping[str, Any] = dataclasses.field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and NAME.fullmatch(self.name)):
            raise InputError(f"a variant's name is up to 64 letters, digits and _.+-, not {self.name!r}")
        if not dataclasses.is_dataclass(self.settings) or isinstance(self.settings, type):
            raise TypeError(f"the settings of variant {self.name} must be an instance of a dataclass")
        for unknown in self.search.keys() - SEARCH_KEYWORDS:
            known = ", ".join(sorted(SEARCH_KEYWORDS))
            raise InputError(f"variant {self.name}: it can set the keywords {known} of a search, and not {unknown!r}")
        if self.search:
            with located(f"variant {self.name}"):
                method_for(Request.of("minimize", self.search))
        if self.parent is None or self._is_another_class:
            return
        if type(self.settings) is not type(self.parent.settings):
            raise InputError(f"variant {self.name} is another method than {self.parent.name}, so it must be a root")
        if len(self.changed) != 1:
            differs = f"in {' and '.join(self.changed)}" if self.changed else "in none"
            raise InputError(
                f"variant {self.name} must differ from {self.parent.name} in one setting, but differs {differs}"
            )

    @classmethod
    def of_class(
        cls,
        name: str,
        maker: Any,
        change: str = "",
        /,
        *,
        parent: "Variant | None" = None,
        family: str | None = None,
        **settings: Any,
    ) -> "Variant":
        """Make a variant from a `clew.Problem` subclass of your own, for a study to run beside other variants.

        Args:
            name: The variant's name.
            maker: The class, or a function that returns a problem. The study calls it with each instance.
            change: One line that says what is new. The default names the class and its settings.
            parent: The variant to compare it with.
            family: Its family. By default it is in a family of its own.
            **settings: Values for parameters of the class that have defaults, or search keywords such as `method`.
        """
        if not callable(maker) or (isinstance(maker, type) and not issubclass(maker, Problem)):
            raise InputError(f"variant {name}: its class must be a subclass of clew.Problem, not {shown(maker)}")
        if not (parent is None or isinstance(parent, Variant)):
            raise InputError(f"variant {name}: its parent must be a Variant, not {parent!r}")
        root = cls(name, family or name, None, "", ClassSettings(maker))
        own, search = root._with(name, settings)
        return cls(name, root.family, parent, change or _wording({CLASS: maker, **own.named, **search}), own, search)

    @property
    def is_class(self) -> bool:
        """Whether the variant runs a class of your own, as those from `of_class` do."""
        return isinstance(self.settings, ClassSettings)

    @property
    def _is_another_class(self) -> bool:
        parent = self.parent or self
        return self.is_class and not (parent.is_class and parent.settings.maker is self.settings.maker)

    @property
    def values(self) -> dict[str, Any]:
        """A dict of all the fields of `settings`, by name."""
        if isinstance(self.settings, ClassSettings):
            return self.settings.values
        return {field.name: getattr(self.settings, field.name) for field in dataclasses.fields(self.settings)}

    @property
    def changed(self) -> dict[str, Any]:
        """A dict of the settings that differ from the parent's, with their values in this variant."""
        if self._is_another_class:
            return {CLASS: self.settings.maker}
        parent = self.parent or self
        own = {name: value for name, value in self.values.items() if value != parent.values[name]}
        keywords = (name for name in {*self.search, *parent.search} if self.search.get(name) != parent.search.get(name))
        return own | {f"search.{name}": self.search.get(name) for name in sorted(keywords)}

    def child(self, name: str, change: str = "", /, *, family: str | None = None, **setting: Any) -> "Variant":
        """Return a new variant that has this one as its parent, and differs from it in one setting.

        Args:
            name: The new variant's name.
            change: One line that says what is new. The default names the setting and its value.
            family: Its family. The default is this variant's family.
            **setting: The setting to change, such as `order="spiral-in"`, or a search keyword, such as `method="beam"`.
                If a setting has the same name as a search keyword, give the search keyword as `search={"width": 100}`.

        Raises:
            InputError: If the setting is unknown or its value is invalid, or unless exactly one setting changes.
        """
        if self.is_class and CLASS in setting:
            return self.of_class(name, setting.pop(CLASS), change, parent=self, family=family, **setting)
        settings, search = self._with(name, setting)
        own = {key: value for key, value in setting.items() if key != "search" or key in self.values}
        change = change or _wording(own | search)
        return Variant(name, family or self.family, self, change, settings, {**self.search, **search})

    def _with(self, name: str, given: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
        """Its settings with these changes, and those of the changes that are keywords of the search."""
        setting = dict(given)
        search = setting.pop("search") if "search" not in self.values and "search" in setting else {}
        if not isinstance(search, Mapping):
            raise InputError(f"variant {name}: search is a table of keywords, not {search!r}")
        search = {**search, **{key: setting.pop(key) for key in SEARCH_KEYWORDS & setting.keys() - self.values.keys()}}
        for unknown in setting.keys() - self.values.keys():
            raise InputError(f"variant {name}: there is no setting {unknown!r}; there are {', '.join(self.values)}")
        if self.is_class:
            setting = {"named": {**self.settings.named, **setting}}
        with located(f"variant {name}"):
            return dataclasses.replace(self.settings, **setting), search


Choice = str | Variant | None  # a variant, its name, or None for the default


class Variants(Mapping[str, Variant]):
    """A problem's variants by name. It can't be changed; `including` gives a larger one."""

    def __init__(self, variants: Iterable[Variant]) -> None:
        self._by_name: dict[str, Variant] = {}
        for variant in variants:
            self._add(variant)
        self.types_of_settings = {type(variant.settings) for variant in self._by_name.values()}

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
