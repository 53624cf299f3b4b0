"""Printing the answers to a batch, as fast as they come."""

import sys
from collections import Counter
from collections.abc import Iterator
from time import perf_counter
from typing import NoReturn

import numpy as np
import typer

from clew.problems.sudoku import Batch
from clew.problems.sudoku.answers import BAD_INPUT, EXHAUSTED, INTERRUPTED, SOLVED, Answers, Block
from clew.problems.sudoku.commands.sources import Puzzles
from clew.problems.sudoku.drawing.text import framed
from clew.problems.sudoku.grid import separator
from clew.problems.sudoku.kind import SUDOKU
from clew.running.result import ending
from clew.terminal import destinations, output
from clew.text import counted


class BatchReport:
    """One line for each puzzle on stdout, and on stderr a message for each that has no answer."""

    def __init__(self, batch: Batch, puzzles: Puzzles, counting: bool, as_json: bool, as_grids: bool) -> None:
        self.batch, self.puzzles = batch, puzzles
        self.counting, self.as_json, self.as_grids = counting, as_json, as_grids
        self.tally: Counter[str] = Counter()
        self.began = perf_counter()

    def deliver(self, out: str | None) -> NoReturn:
        is_whole = destinations.stream(self.texts(), out, lambda: self.tally.total() > self.tally["bad"])
        seconds, total = max(perf_counter() - self.began - self.batch.compile_seconds, 1e-6), self.tally.total()
        if not self.as_json:
            parts = ", ".join(f"{count:,} {kind}" for kind, count in self.tally.items() if count)
            print(
                f"{counted(total, 'puzzle')} in {seconds:.2f} s ({total / seconds:,.0f} a second): {parts}",
                file=sys.stderr,
            )
        if not is_whole:
            raise typer.Exit(output.INTERRUPTED)
        is_refuted = self.tally["with no solution"] and not self.counting
        raise typer.Exit(output.BAD_INPUT if self.tally["bad"] else output.REFUTED if is_refuted else output.RAN)

    def texts(self) -> Iterator[str]:
        try:
            with output.status_line(quiet=sys.stdout.isatty()) as show:
                for source, block, answers in self.puzzles.named(self.batch.answered):
                    yield self.text(source, block, answers)
                    show(perf_counter() - self.began - self.batch.compile_seconds, f"{self.tally.total():,} puzzles")
        finally:
            self.batch.close()

    def text(self, source: str, block: Block, answers: Answers) -> str:
        """The lines for a block, up to the first puzzle that Ctrl-C cut short."""
        count = min([len(block), *np.flatnonzero(answers.status == INTERRUPTED)[:1].tolist()])
        solutions, is_final = answers.solutions[:count], np.isin(answers.status[:count], (SOLVED, EXHAUSTED))
        is_answered = (solutions > 0) & (is_final | (not self.counting))
        if self.counting and self.batch.limit > 1:
            self.tally["with one solution"] += int((solutions[is_answered] == 1).sum())
            self.tally["with several"] += int((solutions[is_answered] > 1).sum())
        else:
            self.tally["solved"] += int(is_answered.sum())
        exceptions = {
            place: self.exception(source, block, answers, place) for place in np.flatnonzero(~is_answered).tolist()
        }
        if self.as_json:
            records = (
                SUDOKU.fields(self.batch.result(block, answers, place)) | {"file": source, "line": block.lines[place]}
                for place in range(count)
            )
            return "".join(output.to_json(record) + "\n" for record in records)
        lines = (
            list(map(str, solutions.tolist())) if self.counting or block.fault else self.grids(block, answers)[:count]
        )
        for index, line in exceptions.items():
            lines[index] = line
        return "\n".join([*lines, ""])

    def grids(self, block: Block, answers: Answers) -> list[str]:
        if self.as_grids or separator(block.symbols):
            grids = map(block.puzzle(0).filled, answers.grids)
            return [framed(grid) + "\n" if self.as_grids else str(grid) for grid in grids]
        letters = f"\n{''.join(block.symbols)}".encode().ljust(256)
        return np.pad(np.maximum(answers.grids, 1), ((0, 0), (0, 1))).tobytes().translate(letters).decode().split("\n")

    def exception(self, source: str, block: Block, answers: Answers, index: int) -> str:
        """Report a puzzle with no answer, and return what stands in its place."""
        result = self.batch.result(block, answers, index)
        if answers.status[index] == BAD_INPUT:
            kind, line, message = "bad", "bad input", result.reason
        elif answers.status[index] == EXHAUSTED:
            kind, line = "with no solution", "0" if self.counting else "no solution"
            message = "no solution" + (f": {result.reason}" if result.reason else "")
        else:
            kind, message = "stopped", ending(result)
            message += f"; the best grid is {result.closest}" if result.closest else ""
            line = f"at least {result.solutions}" if self.counting else result.status
        self.tally[kind] += 1
        print(f"clew: {source}, line {block.lines[index]}: {message}", file=sys.stderr)
        return line
