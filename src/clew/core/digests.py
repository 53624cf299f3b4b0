"""A hash of a value and all that it leads to."""

import hashlib
from collections import deque
from typing import Any

from clew.core.contents import Content, content_of, is_value
from clew.core.ownership import is_the_users

SKETCH_DEPTH = 3


def digest(value: Any) -> str:
    return DataWalk().digest(value)


class DataWalk:
    """Numbers each object on first meeting it, and after that hashes its number, so sharing and cycles count too."""

    def __init__(self) -> None:
        self.objects: list[Any] = []
        self.numbers: dict[int, int] = {}
        self.hashed = hashlib.sha256()

    def digest(self, root: Any) -> str:
        pending: deque[Any] = deque([root])
        sets: deque[list[Any]] = deque()  # put off, so that their members may have numbers to be sorted by
        while pending or sets or (pending := deque(self.more())):
            if not pending:
                pending += sorted(sets.popleft(), key=lambda member: self.sketch(member, SKETCH_DEPTH))
                continue
            if id(value := pending.popleft()) in self.numbers:
                self.note(f"again {self.numbers[id(value)]}")
                continue
            if not is_value(value):
                self.numbers[id(value)] = len(self.objects)
                self.objects.append(value)
            text, parts, members = self.content(value)
            self.note(f"{len(parts)} {len(members)} {len(text)} ")
            self.note(text)
            pending += parts
            sets += [members] if members else []
        return self.hashed.hexdigest()[:32]

    def note(self, text: str | bytes) -> None:
        self.hashed.update(text if isinstance(text, bytes) else text.encode(errors="surrogatepass"))

    def content(self, value: Any) -> Content:
        return content_of(value, self.is_the_users(type(value)))

    def is_the_users(self, code: Any) -> bool:
        return is_the_users(code)

    def more(self) -> list[Any]:
        """What is found to matter only once the rest has been seen."""
        return []

    def sketch(self, value: Any, depth: int) -> str:
        """Enough of a value to give it a place among the members of a set."""
        if id(value) in self.numbers:
            return f"#{self.numbers[id(value)]}"
        text, parts, members = content_of(value, self.is_the_users(type(value)))
        depth -= not is_value(value)
        ordered, unordered = (
            [self.sketch(member, depth) for member in some] if depth else [] for some in (parts, members)
        )
        return f"{text!a}({','.join([*ordered, *sorted(unordered)])})"
