"""Slots, cells and the attributes of classes, each made to look like the dict in which an object keeps the rest."""

from types import CellType, MemberDescriptorType
from typing import Any, NamedTuple

ABSENT: Any = object()


class Variable(NamedTuple):
    space: Any  # a dict, or one of the classes below
    name: str

    def put(self, value: Any) -> None:
        if value is not ABSENT:
            self.space[self.name] = value
        elif self.space.get(self.name, ABSENT) is not ABSENT:
            del self.space[self.name]


class Slot:
    def __init__(self, owner: object, descriptor: MemberDescriptorType) -> None:
        self.owner, self.descriptor = owner, descriptor

    def get(self, _: str, default: Any) -> Any:
        try:
            return self.descriptor.__get__(self.owner)
        except AttributeError:
            return default

    def __setitem__(self, _: str, value: Any) -> None:
        self.descriptor.__set__(self.owner, value)

    def __delitem__(self, _: str) -> None:
        self.descriptor.__delete__(self.owner)


class Cell:
    def __init__(self, owner: CellType) -> None:
        self.owner = owner

    def get(self, _: str, default: Any) -> Any:
        try:
            return self.owner.cell_contents
        except ValueError:
            return default

    def __setitem__(self, _: str, value: Any) -> None:
        self.owner.cell_contents = value

    def __delitem__(self, _: str) -> None:
        del self.owner.cell_contents


class Members:
    def __init__(self, owner: type) -> None:
        self.owner, self.get = owner, vars(owner).get

    def __setitem__(self, name: str, value: Any) -> None:
        type.__setattr__(self.owner, name, value)

    def __delitem__(self, name: str) -> None:
        type.__delattr__(self.owner, name)


def holder_of(space: Any) -> int:
    """The same for two spaces that stand for one thing."""
    return id(space if isinstance(space, dict) else space.owner)
