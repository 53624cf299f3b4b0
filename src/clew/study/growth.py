"""How the nodes of a whole search grow with the size of the problem."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from clew.problems.kind import Kind
from clew.problems.variants import Variant
from clew.running.result import Result


@dataclass(frozen=True)
class Step:
    """`space` is how many candidates brute force would test. A variant that was stopped has no later results."""

    size: int
    space: int | None
    results: dict[str, Result]


def growth(
    kind: Kind, sizes: Iterable[int], variants: Sequence[Variant], time: float | None, nodes: int | None
) -> Iterator[Step]:
    """Count with each variant at each size, smallest first. The limits are for each count."""
    running = list(variants)
    for size, instance in [(given_size, kind.sized(given_size)) for given_size in sorted(sizes)]:
        results = {}
        for variant in running:
            results[variant.name] = kind.search(instance, variant, "count", {"time": time, "nodes": nodes})
            if results[variant.name].status == "interrupted":
                raise KeyboardInterrupt
        running = [entrant for entrant in running if results[entrant.name].status == "exhausted"]
        yield Step(size, kind.space(instance), results)
