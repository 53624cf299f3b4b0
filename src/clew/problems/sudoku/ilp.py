"""Sudoku as a 0/1 linear program, for HiGHS's branch and bound or for any other solver."""

import textwrap
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from clew.core.stack import NO_LIMIT
from clew.errors import check_choice
from clew.extras import require
from clew.problems.sudoku.answers import SudokuResult
from clew.problems.sudoku.formats.values import as_grid
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.solving import Solver
from clew.running.budget import Budget
from clew.running.result import Result, Status

LARGEST_OPTION = 2**31 - 1


def equations(puzzle: Grid) -> Iterator[tuple[str, list[int]]]:
    """Each is a name, and the variables that sum to 1. Variable `cell * side + digit - 1` is 1 if the cell holds it."""
    shape, side = puzzle.shape, puzzle.side
    for cell in range(shape.cells):
        yield f"cell_{shape.cell_name(cell)}", [cell * side + digit for digit in range(side)]
    for unit, cells in enumerate(shape.units.tolist()):
        for digit in range(side):
            yield f"{shape.unit_name(unit).replace(' ', '')}_d{digit + 1}", [cell * side + digit for cell in cells]
    for cell, mask in enumerate(puzzle.candidates):
        if mask != shape.all_digits:
            yield f"given_{shape.cell_name(cell)}", [cell * side + digit for digit in range(side) if mask >> digit & 1]


def model_text(puzzle: Any, to: str = "lp") -> str:
    """Return the puzzle as a 0/1 integer program, in the text of a file for an external solver.

    `to` is "lp" for CPLEX's LP format, or "mps" for free MPS. The variable `x_r1c2_d3` is 1 if row 1, column 2 holds
    the digit 3. The model has only constraints, and nothing to minimise.
    """
    check_choice("the format", to, ("lp", "mps"))
    grid = as_grid(puzzle)
    shape, rows = grid.shape, list(equations(grid))
    names = [f"x_{shape.cell_name(cell)}_d{digit + 1}" for cell in range(shape.cells) for digit in range(shape.side)]
    return "\n".join((_lp if to == "lp" else _mps)(names, rows)) + "\n"


def _lp(names: list[str], rows: list[tuple[str, list[int]]]) -> Iterator[str]:
    def wrapped(text: str) -> list[str]:
        return textwrap.wrap(text, 200, initial_indent=" ", subsequent_indent="  ")

    yield from ("Minimize", f" nothing: 0 {names[0]}", "Subject To")
    for row, variables in rows:
        yield from wrapped(f"{row}: {' + '.join(names[variable] for variable in variables) or f'0 {names[0]}'} = 1")
    yield from ("Binary", *wrapped(" ".join(names)), "End")


def _mps(names: list[str], rows: list[tuple[str, list[int]]]) -> Iterator[str]:
    yield from ("NAME sudoku", "ROWS", " N nothing", *(f" E {row}" for row, _ in rows), "COLUMNS")
    entries = sorted((variable, number) for number, (_, variables) in enumerate(rows) for variable in variables)
    yield " first 'MARKER' 'INTORG'"
    yield from (f" {names[variable]} {rows[number][0]} 1" for variable, number in entries)
    yield from (" last 'MARKER' 'INTEND'", "RHS", *(f" total {row} 1" for row, _ in rows))
    yield from ("BOUNDS", *(f" BV bound {name}" for name in names), "ENDATA")


class IlpSolver(Solver):
    """To count, each solution is cut off by one more row, and the model is solved again. Nodes are HiGHS's."""

    compiled = True
    puzzles_at_once = 1

    def search(self, puzzle: Grid, seed: int, budget: Budget) -> Result:
        highspy = require("highspy", "ilp", "the ilp method")
        limits, outcome = budget.limits, highspy.HighsModelStatus
        # How HiGHS's outcomes end the search; with None, that is left to the limits. At any other, it has given up.
        endings: dict[Any, Status | None] = {
            outcome.kOptimal: None,
            outcome.kInterrupt: None,
            outcome.kSolutionLimit: None,  # its name for the node limit
            outcome.kInfeasible: "exhausted",
            outcome.kTimeLimit: "time_limit",  # by its own stopwatch
        }
        nodes, solutions, first, reason = 0, 0, None, None

        def result() -> Result:
            return SudokuResult.of(
                budget.status, solutions=solutions, nodes=nodes, seconds=budget.seconds, solution=first, reason=reason
            )

        # HiGHS fixes its number of threads for each thread that calls it, so the user's own models need it left alone.
        with budget, ThreadPoolExecutor(1, "clew ilp") as apart:
            highs = self._model(highspy, puzzle, seed)
            highs.cbMipInterrupt.subscribe(lambda event: event.interrupt(budget.judge() != "running"))
            while budget.status == "running":
                if limits.nodes != NO_LIMIT:
                    highs.setOptionValue("mip_max_nodes", min(limits.nodes - nodes, LARGEST_OPTION))
                highs.setOptionValue("time_limit", budget.time_left)
                apart.submit(highs.run).result()
                nodes += max(1, highs.getInfo().mip_node_count)
                ended = highs.getModelStatus()
                if ended == outcome.kOptimal:
                    chosen = np.flatnonzero(np.array(highs.getSolution().col_value) > 0.5)
                    solutions += 1
                    first = first or puzzle.filled(chosen % puzzle.side + 1)
                    highs.addRow(0, len(chosen) - 1, len(chosen), chosen, np.ones(len(chosen)))
                    budget.report(result)
                elif ended not in endings:
                    reason = f"HiGHS ended with: {highs.modelStatusToString(ended)}"
                ending, lacks_nodes = endings.get(ended, "gave_up"), ended == outcome.kSolutionLimit
                budget.judge(nodes=nodes, solutions=solutions, ending=ending, lacks_nodes=lacks_nodes)
        return result()

    def _model(self, highspy: Any, puzzle: Grid, seed: int) -> Any:
        highs = highspy.Highs()
        for option, value in {"output_flag": False, "threads": 1, "random_seed": seed % LARGEST_OPTION}.items():
            highs.setOptionValue(option, value)
        count, rows = puzzle.shape.cells * puzzle.side, [variables for _, variables in equations(puzzle)]
        highs.addVars(count, np.zeros(count), np.ones(count))
        highs.changeColsIntegrality(count, np.arange(count), np.full(count, highspy.HighsVarType.kInteger.value))
        entries, ones = np.concatenate(rows), np.ones(len(rows))
        starts = np.cumsum([0, *map(len, rows[:-1])])
        highs.addRows(len(rows), ones, ones, len(entries), starts, entries, np.ones(len(entries)))
        return highs
