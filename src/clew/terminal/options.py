"""The options that mean the same in every command."""

import functools
import inspect
import math
import os
from collections.abc import Callable, Mapping
from inspect import Parameter
from itertools import combinations
from typing import Annotated, Any

import typer

from clew.api import Keywords
from clew.endings import PICTURE, ending_of
from clew.errors import InputError
from clew.files import is_stream
from clew.problems.variants import Variant
from clew.running.cores import AUTO
from clew.study import variants_of
from clew.study.study_file import load_variants
from clew.terminal import destinations, output
from clew.text import brief


def whole_number(text: str) -> int:
    """Also takes 1e9 and 1_000_000."""
    try:
        number = int(text) if str(text).isdecimal() else float(text)
    except ValueError:
        number = math.nan
    if not (1 <= number < math.inf and number == int(number)):
        raise typer.BadParameter(f"{brief(repr(text))} is not a whole number from 1 up")
    return int(number)


Time = Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this long. Compiling is not counted.")]
Nodes = Annotated[int | None, typer.Option(metavar="N", parser=whole_number, help="Stop after this many nodes.")]
Limit = Annotated[int | None, typer.Option(metavar="N", parser=whole_number, help="Stop after this many solutions.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of whatever is random.")]
Shuffle = Annotated[bool, typer.Option("--shuffle", help="Try options in an order drawn from the seed.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Cores to use; by default all, on a long search.")]
Checkpoint = Annotated[str | None, typer.Option(metavar="FILE", help="Save the search here, and resume from here.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler, or on local.")]
VariantName = Annotated[str | None, typer.Option("--variant", metavar="NAME", help="The method; by default the best.")]
Declared = Annotated[
    str | None, typer.Option("--variants", metavar="STUDY.toml", help="Add the variants that this file declares.")
]
Out = Annotated[str | None, typer.Option(metavar="FILE", help="Write the result to this file.")]
Compiled = Annotated[
    bool | None, typer.Option("--compiled/--interpreted", help="Fail if it can't be compiled, or don't compile it.")
]
Minimize = Annotated[bool, typer.Option("--minimize", help="Look for the least cost.")]
Maximize = Annotated[bool, typer.Option("--maximize", help="Look for the greatest cost.")]
Opens = Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

ESTIMATE_HELP = "Predict the nodes, solutions and time of a count, from random probes."

Command = Callable[..., None]
SEARCH_OPTIONS = {
    "time": (Time, None),
    "nodes": (Nodes, None),
    "limit": (Limit, None),
    "seed": (Seed, 0),
    "shuffle": (Shuffle, False),
    "workers": (Workers, None),
    "checkpoint": (Checkpoint, None),
    "cluster": (Cluster, None),
}
LEFT_OUT = {"list": ("checkpoint",), "estimate": ("nodes", "limit", "shuffle", "checkpoint", "cluster")}


def variant(problem: str, name: VariantName, declared: Declared) -> Variant | None:
    known = load_variants(declared, problem) if declared else variants_of(problem)
    output.warn_unused("no --variant names one of them", variants=declared and not name)
    return known.find(name) if name else None


def searching(verb: str = "solve") -> Callable[[Command], Command]:
    """Gives a command the options of a search, gathered in its parameter `keywords`."""
    shared = {name: it for name, it in SEARCH_OPTIONS.items() if name not in LEFT_OUT.get(verb, ())}

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            keywords = {name: given.pop(name) for name in shared}
            if keywords["workers"] is None and (keywords.get("nodes") is None or keywords["cluster"]):
                keywords["workers"] = AUTO  # but a node limit should give the same result every time
            check_apart(checkpoint=keywords.get("checkpoint"), out=given.get("out"), plot=given.get("plot"))
            command(**given, keywords=keywords)

        own = [it for it in inspect.signature(command).parameters.values() if it.name != "keywords"]
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=it, annotation=kind) for name, (kind, it) in shared.items()
        ]
        run.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        run.__annotations__ = {it.name: it.annotation for it in [*own, *added]}
        return run

    return decorate


def check_plot(plot: str | None, *others: str | None) -> None:
    if plot and ending_of(plot) not in PICTURE:
        raise InputError(f"{plot}: a plot is an SVG file, so its name must end in .svg")
    destinations.check_writable(plot, PICTURE, *others)


def check_seed(keywords: Mapping[str, Any], is_random: bool = False) -> None:
    is_unused = keywords["seed"] and not (is_random or keywords.get("shuffle"))
    output.warn_unused("nothing in this search is random without --shuffle", seed=is_unused)


def check_apart(**files: str | None) -> None:
    """Two results must not go to one file."""
    paths = [(name, os.path.realpath(it)) for name, it in files.items() if it and it != "-" and not is_stream(it)]
    for (first, path), (second, other) in combinations(paths, 2):
        if path == other:
            raise InputError(f"{files[second]}: --{second} would overwrite the {first if first != 'out' else 'result'}")


def one_of(**flags: bool) -> str | None:
    given = [name for name, it in flags.items() if it]
    if len(given) > 1:
        raise InputError(f"give --{given[0]} or --{given[1]}, not both")
    return given[0] if given else None


def for_estimate(keywords: Keywords) -> dict[str, Any]:
    for name in (it for it in ("nodes", "limit", "checkpoint", "cluster") if keywords.get(it)):
        raise InputError(f"an estimate takes no --{name}")
    output.warn_unused(
        "an estimate is for the plain count", shuffle=keywords.get("shuffle"), memory=keywords.get("memory")
    )
    return {name: it for name, it in keywords.items() if name in ("time", "seed", "workers", "compiled")}
