"""Printing the answers to a batch, as fast as they come."""

import sys
from collections import Counter
from collections.abc import Iterator
from time import perf_counter
from typing import Any, NoReturn

import numpy as np
import typer

from clew.cli import output
from clew.problems.sudoku import Batch, SudokuResult
from clew.problems.sudoku.answers import BAD_INPUT, EXHAUSTED, INTERRUPTED, Answers, Block
from clew.problems.sudoku.grid import separator
from clew.view.sudoku_text import framed


def json_fields(result: SudokuResult) -> dict[str, Any]:
    fields = result.statistics() | {"solution": result.solution and str(result.solution)}
    if result.closest:
        fields |= {"score": result.score, "closest": str(result.closest), "history": result.history}
    return fields | ({"reason": result.reason} if result.reason else {})


class BatchReport:
    """One line for each puzzle on stdout, and on stderr a message for each that has no answer."""

    def __init__(self, batch: Batch, source: str, counting: bool, as_json: bool, as_grids: bool) -> None:
        self.batch, self.source = batch, source
        self.counting, self.as_json, self.as_grids = counting, as_json, as_grids
        self.tally: Counter[str] = Counter()
        self.began = perf_counter()

    def deliver(self, out: str | None) -> NoReturn:
        is_whole = output.stream(self.texts(), out)
        seconds, total = max(perf_counter() - self.began - self.batch.compile_seconds, 1e-6), self.tally.total()
        if not self.as_json:
            parts = ", ".join(f"{count:,} {kind}" for kind, count in self.tally.items() if count)
            print(f"{total:,} puzzles in {seconds:.2f} s ({total / seconds:,.0f} a second): {parts}", file=sys.stderr)
        if not is_whole:
            raise typer.Exit(output.INTERRUPTED)
        is_refuted = self.tally["with no solution"] and not self.counting
        raise typer.Exit(output.BAD_INPUT if self.tally["bad"] else output.REFUTED if is_refuted else output.RAN)

    def texts(self) -> Iterator[str]:
        try:
            with output.status_line(quiet=sys.stdout.isatty()) as show:
                for block, answers in self.batch.answered:
                    yield self.text(block, answers)
                    show(perf_counter() - self.began - self.batch.compile_seconds, f"{self.tally.total():,} puzzles")
        finally:
            self.batch.close()

    def text(self, block: Block, answers: Answers) -> str:
        is_final = answers.status <= EXHAUSTED
        is_answered = (answers.solutions > 0) & (is_final | (not self.counting))
        several = int((is_answered & (answers.solutions > 1)).sum()) if self.counting else 0
        one = "solved" if not self.counting or self.batch.limit == 1 else "with one solution"
        self.tally.update({one: int(is_answered.sum()) - several, "with several": several})
        cut = np.flatnonzero(answers.status == INTERRUPTED)[:1].tolist()
        exceptions = {
            it: self.exception(block, answers, it)
            for it in np.flatnonzero(~is_answered).tolist()
            if not cut or it <= cut[0]
        }
        if self.as_json:
            results = ((line, self.batch.result(block, answers, i)) for i, line in enumerate(block.lines.tolist()))
            lines = [output.to_json(json_fields(result) | {"line": line}) for line, result in results]
            exceptions = {}
        elif self.counting or block.fault:
            lines = list(map(str, answers.solutions.tolist()))
        elif self.as_grids or separator(block.symbols):
            grids = (block.puzzle(0).filled(it) for it in answers.grids)
            lines = [framed(it) + "\n" if self.as_grids else str(it) for it in grids]
        else:
            letters = f"\n{''.join(block.symbols)}".encode().ljust(256)
            text = np.pad(np.maximum(answers.grids, 1), ((0, 0), (0, 1))).tobytes().translate(letters).decode()
            if not exceptions:
                return text
            lines = text.splitlines()
        for index, line in exceptions.items():
            lines[index] = line
        return "\n".join([*lines[: cut[0] if cut else None], ""])

    def exception(self, block: Block, answers: Answers, index: int) -> str:
        """Report a puzzle with no answer, and return what stands in its place."""
        result = self.batch.result(block, answers, index)
        if answers.status[index] == BAD_INPUT:
            kind, line, message = "bad", "bad input", result.reason
        elif answers.status[index] == EXHAUSTED:
            kind, line = "with no solution", "0" if self.counting else "no solution"
            message = "no solution" + (f": {result.reason}" if result.reason else "")
        else:
            kind, message = "stopped", output.STOPS.get(result.status, result.status)
            line = f"at least {result.solutions}" if self.counting else result.status
        self.tally[kind] += 1
        print(f"clew: {self.source}, line {block.lines[index]}: {message}", file=sys.stderr)
        return line
