"""The keywords that share a search out."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clew.errors import InputError
from clew.files import StrPath
from clew.running.cores import AUTO, checked_workers

KEYWORDS = ("workers", "checkpoint", "cluster")


@dataclass(frozen=True)
class Sharing:
    """With `workers` as "auto", a search takes every core once it has lasted long enough to gain."""

    workers: Any = None
    checkpoint: StrPath | None = None
    cluster: Any = None

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Sharing":
        checked_workers(keywords.get("workers"))
        return cls(*map(keywords.get, KEYWORDS))

    @property
    def size(self) -> int:
        return checked_workers(self.workers)

    @property
    def is_auto(self) -> bool:
        return bool(self.workers == AUTO)

    @property
    def is_wanted(self) -> bool:
        return self.size > 1 or self.has_to_close

    @property
    def has_to_close(self) -> bool:
        """Whether there is something to save or to shut down, so that SIGTERM should stop the search as Ctrl-C does."""
        return self.checkpoint is not None or self.cluster is not None

    def refuse_for(self, method: str, instead: str = "a plain search") -> None:
        """For a method that can use the cores, but has no one tree to save or to hand out."""
        for name in (it for it in KEYWORDS[1:] if getattr(self, it) is not None):
            raise InputError(f"{method} has no single tree to save or share out, so it takes no {name}; {instead} does")
