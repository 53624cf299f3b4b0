"""Exact cover, as the tools know it. An instance is a `Cover`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from clew.errors import InputError
from clew.files import source_name
from clew.problems.cover.base import CoverSearch
from clew.problems.cover.dlx import read
from clew.problems.cover.model import Cover
from clew.problems.cover.variants import CELLS, VARIANTS, fastest_for
from clew.problems.kind import VERBS, Kind, called, paths_of
from clew.problems.variants import Variant
from clew.protocols import Label
from clew.running.request import Request
from clew.running.result import Result, amended
from clew.running.search import Solutions

LARGEST_SIZE = 100_000


@dataclass(frozen=True, kw_only=True, repr=False)
class CoverResult(Result):
    """The `clew.Result` of an exact cover search.

    Its `solution` is a tuple of the chosen options, in the order in which the problem lists them. Each is given by its
    position, counted from 0, or by its name if the options were a dict.

    Attributes:
        reason: If there is no solution because a primary item is in too few options, a message that names the item.
            Otherwise `None`.
    """

    reason: str | None = None

    def statistics(self) -> dict[str, Any]:
        """Return the statistics as a dict, with `reason` if there is one."""
        return super().statistics() | ({"reason": self.reason} if self.reason else {})


class ExactCover(Kind):
    name, variants, plain_variant = "cover", VARIANTS, CELLS.name
    help = "Exact cover with colours and multiplicities, from Knuth's DLX text."
    arguments, arguments_help = "FILE", "A line of items, then an option a line; or - for stdin."
    verbs = VERBS | {
        "solve": "Print the options of one exact cover. In JSON, they are their positions, from 0.",
        "count": "Count the exact covers.",
        "list": "Print every exact cover, one a line.",
    }

    def from_words(self, words: Sequence[str], named: dict[str, str]) -> Any:
        return called(read, *words, **named)

    def sized(self, size: int) -> Any:
        """Dominoes on a board two squares high."""
        if not 0 <= size <= LARGEST_SIZE:
            raise InputError(f"a size must be a whole number from 0 to {LARGEST_SIZE:,}, not {size!r}")
        upright = [((0, column), (1, column)) for column in range(size)]
        return Cover(upright + [((row, column), (row, column + 1)) for column in range(size - 1) for row in range(2)])

    def instances(self, entry: Any, folder: Path) -> list[tuple[str, Any]]:
        if isinstance(entry, Cover):
            return [(f"{len(entry.items)} items, {len(entry.options)} options", entry)]
        if not isinstance(entry, str | Path):
            raise InputError(f"an instance of cover is a file or a pattern of files, not {entry!r}")
        return [(path.stem, read(path)) for path in paths_of(entry, folder)]

    def identity(self, instance: Cover) -> Any:
        return instance.primary, *(table.tolist() for table in instance.tables())

    def space(self, instance: Cover) -> int:
        return 1 << len(instance.options)

    def remarks(self, instance: Cover, words: Sequence[str]) -> Sequence[str]:
        return [f"{source_name(words[0])}: {instance.obstacle}"] if instance.obstacle else []

    def doubts(self, instance: Cover, words: Sequence[str]) -> Sequence[str]:
        if not (idle := instance.idle):
            return ()
        more = f", and {len(idle) - 1:,} more like it" if len(idle) > 1 else ""
        option = instance.text(idle[0])
        return [f"{source_name(words[0])}: left out for having no primary item: the option {option!r}{more}"]

    def default_variant(self, instance: Cover, request: Request) -> Variant:
        return fastest_for(instance)

    def problem(self, instance: Cover, variant: Variant, seed: int) -> CoverSearch:
        made: CoverSearch = variant.settings.problem(instance)
        made._label = Label("exact cover", variant.name, (instance.primary, *instance.tables()), variant.settings)
        return made

    def verified(self, problem: CoverSearch, solution: Any) -> Any:
        chosen = problem.chosen(super().verified(problem, solution))
        return tuple(problem.cover.names[option] for option in sorted(chosen))

    # With an obstacle, the root is the whole tree.

    def run(self, instance: Cover, variant: Variant, request: Request) -> CoverResult:
        if instance.obstacle:
            self.check_request(variant, request)
            request = Request(goal="count", compiled=False, profile=request.profile)
        return amended(super().run(instance, variant, request), CoverResult, reason=instance.obstacle)

    def listing(self, instance: Cover, variant: Variant, request: Request) -> Solutions:
        return super().listing(instance, variant, request.but(compiled=False) if instance.obstacle else request)

    def text(self, instance: Cover, solution: Any, in_one_line: bool) -> str:
        return (" | " if in_one_line else "\n").join(map(instance.text, solution))


KINDS = [COVER := ExactCover()]
