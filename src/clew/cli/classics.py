"""`clew subsets`, `permutations` and the other classics."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any

import typer

import clew
from clew.api import Keywords
from clew.cli.user_code import split_words
from clew.endings import TABLE
from clew.problems.combinatorics.functions import checked, listed
from clew.study.subjects.classics import Classic
from clew.terminal import destinations, options, output
from clew.terminal.options import Json, Out, VariantName

VERBS = ("list", "count", "solve", "estimate")
MOST_SPELT = 12
HELP = {
    "subsets": "Every subset, as in: subsets a b c",
    "permutations": "Every order, or with -k every order of so many, as in: permutations 1..4",
    "combinations": "Every choice of k items, as in: combinations a b c d -k 2",
    "strings": "Every string with no forbidden neighbours, as in: strings 01 --length 4 --forbid 11",
    "parentheses": "Every balanced string of N pairs, as in: parentheses 3",
    "subset-sum": "The subsets that add up to a target, as in: subset-sum 3 4 5 -2 --target 7",
    "budget": "The subsets that fit a budget, as in: budget 8 5 -5 --budget 6",
}


def _shown(solution: Any) -> str:
    return solution if isinstance(solution, str) else " ".join(map(str, solution))


def _hint_at_one_item(item: Any) -> None:
    if isinstance(item, str) and len(item) > 1:
        apart = " ".join(item.split() if len(item.split()) > 1 else item[:MOST_SPELT])
        output.warn(f"{item!r} is one item; for several, put spaces between them, as in: {apart}")


def command(name: str) -> Callable[..., None]:
    @options.searching()
    def run(
        keywords: Keywords,
        arguments: Annotated[
            list[str] | None,
            typer.Argument(metavar="[list|count|solve|estimate] ITEMS...", help="A lone N stands for 1..N."),
        ] = None,
        count: Annotated[bool, typer.Option("--count", help="The same as the verb count.")] = False,
        variant: VariantName = None,
        out: Out = None,
        as_json: Json = False,
    ) -> None:
        words = list(arguments or ())
        if not words:
            raise clew.InputError(f"{name} needs arguments. {HELP[name]}")
        verb = words.pop(0) if words[0] in VERBS else "count" if count else "list"
        output.warn_unused(f"the verb is {verb}", count=count and verb != "count")
        as_json = destinations.text_or_json(out, as_json, also=TABLE * (verb == "count"))
        options.check_seed(keywords, verb == "estimate")
        subject = Classic(name)
        problem = subject.problem(variant, subject.from_words(*split_words(words, takes_flags=True)), 0)
        if len(getattr(getattr(problem, "items", None), "all", ())) == 1:
            _hint_at_one_item(problem.items.all[0])
        if verb == "estimate":
            output.report_estimate(clew.estimate(problem, **options.for_estimate(keywords)), as_json, out)
        if verb == "list":
            output.report_list(listed(problem, **keywords), as_json, out, _shown)
        with output.progress_line() as keywords["progress"]:
            result = (clew.count if verb == "count" else clew.solve)(problem, **keywords)
        if result.solutions:
            result = replace(result, solution=checked(problem, result.solution))
        if verb == "count":
            output.report_count(result, as_json, out)
        output.report_solve(result, as_json, out, _shown)

    return run
