"""`clew study` and `clew variants`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from clew import study
from clew.cli.user_code import showing_user_errors
from clew.endings import JSON, TEXT, ending_of
from clew.errors import InputError
from clew.problems.registry import find_kind
from clew.problems.variant_files import load_variants
from clew.problems.variants import Variant, shown
from clew.running.cores import cores
from clew.study.analysis import METRICS
from clew.study.findings import read_findings
from clew.study.groups import TRAITS
from clew.study.records import FAILED, Record
from clew.study.report import check_folder, fields, for_terminal, write
from clew.terminal import destinations, output
from clew.terminal.options import Cluster, Declared, Json
from clew.text import counted

app = typer.Typer(help="Measure what each search idea buys.", no_args_is_help=True)


def variants(
    problem: Annotated[str, typer.Argument(metavar="PROBLEM", help="A built-in problem, or FILE.py:CLASS.")],
    declared: Declared = None,
    as_json: Json = False,
) -> None:
    """Show a problem's variants, each under the one that it changes."""
    with showing_user_errors():
        kind = find_kind(problem)
        tree = list((load_variants(declared, kind) if declared else kind.variants).tree())
    if as_json:
        rows = [
            {"name": variant.name, "family": variant.family, "parent": variant.parent and variant.parent.name}
            | {"change": variant.change, "settings": _settings_of(variant)}
            | ({"search": variant.search} if variant.search else {})
            for _, variant in tree
        ]
        print(output.to_json({"problem": problem, "variants": rows}))
        return
    names = ["  " * depth + variant.name for depth, variant in tree]
    widths = max(map(len, names)), max(len(variant.family) for _, variant in tree)
    for name, (_, variant) in zip(names, tree, strict=True):
        print(f"{name:{widths[0]}}  {variant.family:{widths[1]}}  {variant.change}")


def _settings_of(variant: Variant) -> dict[str, Any]:
    return {
        name: shown(value) if callable(value) or is_dataclass(value) else value
        for name, value in variant.values.items()
    }


def _results_of(path: str) -> Path:
    if Path(path).is_dir():
        raise InputError(f"{path}: this is a folder, and a file is needed")
    return Path("study.jsonl") if path == "-" else Path(path).with_suffix(".jsonl")


@contextmanager
def _progress() -> Iterator[Any]:
    """A line for each run, and on a terminal a bar below them."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal, speed_estimate_period=600
    ) as bar:

        def show(done: int, total: int, record: Record | None) -> None:
            if record is None:
                bar.add_task("", total=total, completed=done)
                if done:
                    console.print(f"{done} of {total} runs are already done")
                return
            found = f"{record.get('nodes', 0):,} nodes" if record.get("score") is None else f"score {record['score']}"
            found = found if record.get("cost") is None else f"cost {record['cost']}"
            outcome = f"{record['status']}, {record.get('error') or found}"
            console.print(
                f"[{done}/{total}] {record['variant']} on {record['instance']}, seed {record['seed']}: {outcome}"
            )
            bar.advance(bar.task_ids[0])

        yield show


@app.command()
def run(
    file: Annotated[str, typer.Argument(metavar="STUDY.toml")],
    out: Annotated[str | None, typer.Option(metavar="FILE", help="The results; by default STUDY.jsonl.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Runs at a time; by default, one a core.")] = None,
    cluster: Cluster = None,
    retry_failed: Annotated[bool, typer.Option("--retry-failed", help="Run the failed runs again.")] = False,
    as_json: Json = False,
) -> None:
    """Run variants x instances x seeds. Run it again to go on where it stopped."""
    results = out or str(_results_of(file))
    destinations.check_writable(results, [ending_of(results)] if Path(results).exists() else (*JSON, *TEXT), file)
    with showing_user_errors():
        plan = study.load(file)
    try:
        with _progress() as show:
            count = cores() if workers is None and cluster is None else workers
            records = study.run(plan, results, workers=count, cluster=cluster, retry_failed=retry_failed, progress=show)
    except KeyboardInterrupt:
        print(f"interrupted; {results} has the finished runs, and the same command goes on from there", file=sys.stderr)
        raise typer.Exit(output.INTERRUPTED) from None
    failed = sum(record["status"] == FAILED for record in records)
    text = f"{counted(len(records), 'run')} in {results}" + (f", of which {failed} failed" if failed else "")
    print(output.to_json({"results": results, "runs": len(records), "failed": failed}) if as_json else text)


@app.command()
def report(
    file: Annotated[
        str, typer.Argument(metavar="RESULTS", help="A results file; or the STUDY.toml beside it, for what that lists.")
    ],
    out: Annotated[str | None, typer.Option(metavar="FOLDER", help="By default, RESULTS-report.")] = None,
    metric: Annotated[str | None, typer.Option(metavar="NAME", help=f"One of {', '.join(METRICS)}.")] = None,
    group_by: Annotated[
        str | None, typer.Option(metavar="TRAITS", help=f"Any of {', '.join(TRAITS)}, with commas between; or none.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Say which variant won, and write a report as Markdown, CSV and one HTML page."""
    check_folder(folder := out or f"{_results_of(file).with_suffix('')}-report")
    is_study = file.endswith(".toml")
    traits = [trait.strip() for trait in group_by.split(",")] if group_by and "," in group_by else group_by
    findings = read_findings(str(_results_of(file)) if is_study else file, metric, traits, file if is_study else None)
    paths = [str(path) for path in write(findings, folder)]
    if not as_json:
        print(for_terminal(findings), file=sys.stderr)
    print(output.to_json({"files": paths} | fields(findings)) if as_json else "\n".join(paths))
