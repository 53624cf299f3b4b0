"""The options that mean the same in every command."""

import math
from typing import Annotated

import typer

from clew.engine.api import Keywords
from clew.engine.variants import Variant
from clew.study import variants_of
from clew.study.study_file import load_variants


def whole_number(text: str) -> int:
    """Also takes 1e9 and 1_000_000."""
    try:
        number = int(text) if str(text).isdecimal() else float(text)
    except ValueError:
        number = math.nan
    if not (1 <= number < math.inf and number == int(number)):
        raise typer.BadParameter(f"{text!r} is not a whole number from 1 up")
    return int(number)


Time = Annotated[float | None, typer.Option(metavar="SECONDS", help="Stop after this long. Compiling is not counted.")]
Nodes = Annotated[int | None, typer.Option(metavar="N", parser=whole_number, help="Stop after this many nodes.")]
Limit = Annotated[int | None, typer.Option(metavar="N", parser=whole_number, help="Stop after this many solutions.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of whatever is random.")]
Shuffle = Annotated[bool, typer.Option("--shuffle", help="Try options in an order drawn from the seed.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Cores to use. A search takes one.")]
VariantName = Annotated[str | None, typer.Option("--variant", metavar="NAME", help="The method; by default the best.")]
Declared = Annotated[
    str | None, typer.Option("--variants", metavar="STUDY.toml", help="Add the variants that this file declares.")
]
Out = Annotated[str | None, typer.Option(metavar="FILE", help="Write the result to this file.")]
Compiled = Annotated[
    bool | None, typer.Option("--compiled/--interpreted", help="Fail if it can't be compiled, or don't compile it.")
]
Opens = Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def variant(problem: str, name: VariantName, declared: Declared) -> Variant | None:
    known = load_variants(declared, problem) if declared else variants_of(problem)
    return known.find(name) if name else None


def keywords(time: Time, nodes: Nodes, limit: Limit, seed: Seed, shuffle: Shuffle, workers: Workers) -> Keywords:
    return {"time": time, "nodes": nodes, "limit": limit, "seed": seed, "shuffle": shuffle, "workers": workers}
