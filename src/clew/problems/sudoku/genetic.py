"""A genetic algorithm: fill the blanks at random, count the repeats, and breed the grids with the fewest."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clew.errors import InputError, check_choice
from clew.problems.sudoku.answers import SudokuResult
from clew.problems.sudoku.grid import Grid
from clew.problems.sudoku.solving import Settings, Solver
from clew.running.budget import Budget
from clew.running.limits import positive_count
from clew.running.result import Result

LARGEST_POPULATION = 10_000
TOURNAMENT = 3
MUTATED_SHARE = 0.7
PATIENCE = 100  # generations with no gain, after which the population starts afresh


@dataclass(frozen=True)
class Genetic(Settings):
    """docs/reference/sudoku-methods.md describes each setting."""

    crossover: str = "rows"
    mutation: str = "swap"
    fitness: str = "repeats"
    population: int = 200
    generations: int = 2000

    counts = False

    def __post_init__(self) -> None:
        check_choice("crossover", self.crossover, ("rows", "cut", "cells"))
        check_choice("mutation", self.mutation, ("swap", "reset"))
        check_choice("fitness", self.fitness, ("repeats", "pairs"))
        if type(self.population) is not int or not 2 <= self.population <= LARGEST_POPULATION:
            raise InputError(f"population must be from 2 to {LARGEST_POPULATION:,}, not {self.population!r}")
        positive_count("generations", self.generations)

    def solver(self) -> type[Solver]:
        return GeneticSolver


class Population:
    """`grids` is indexed by [individual, row, column]."""

    def __init__(self, puzzle: Grid, settings: Genetic, seed: int) -> None:
        self.settings, self.random = settings, np.random.default_rng(seed % 2**63)
        self.givens, self.units = np.array(puzzle), puzzle.shape.units
        self.candidates = np.array(puzzle.candidates)
        self.everyone = np.arange(settings.population)
        self.grids = self.at_random()

    def at_random(self) -> Any:
        """Each row gets the digits that it lacks, in a random order."""
        grids = np.tile(self.givens, (len(self.everyone), 1, 1))
        for row, givens in enumerate(self.givens):
            lacking = np.setdiff1d(np.arange(1, len(givens) + 1), givens)
            grids[:, row, givens == 0] = self.random.permuted(np.tile(lacking, (len(grids), 1)), axis=1)
        return grids

    def faults(self) -> tuple[Any, Any]:
        """Each grid's repeats, and its faults by the fitness setting. A digit against a pencil mark is one of each."""
        digits = self.grids.reshape(len(self.grids), -1) - 1
        side, units = len(self.givens), len(self.grids) * len(self.units)
        slots = digits[:, self.units].reshape(units, side) + np.arange(units)[:, None] * side
        times = np.bincount(slots.ravel(), minlength=units * side).reshape(len(self.grids), -1)
        unmarked = (~self.candidates >> digits & 1).sum(axis=1)
        repeats = (times == 0).sum(axis=1) + unmarked
        if self.settings.fitness == "repeats":
            return repeats, repeats
        return repeats, (times * (times - 1) // 2).sum(axis=1) + unmarked

    def breed(self, faults: Any) -> None:
        """Parents win tournaments, and the fittest grid lives on unchanged."""
        entrants = self.random.integers(len(faults), size=(2, len(faults), TOURNAMENT))
        winners = np.take_along_axis(entrants, faults[entrants].argmin(axis=2)[..., None], axis=2)[..., 0]
        children = np.where(self.crossing(), self.grids[winners[0]], self.grids[winners[1]])
        self.mutate(children)
        children[0] = self.grids[faults.argmin()]
        self.grids = children

    def crossing(self) -> Any:
        """Which cells come from the first parent."""
        count, side, _ = self.grids.shape
        if self.settings.crossover == "cut":
            return np.arange(side)[:, None] < self.random.integers(1, side, (count, 1, 1))
        return self.random.random((count, side, 1 if self.settings.crossover == "rows" else side)) < 0.5

    def mutate(self, grids: Any) -> None:
        rows, columns = np.nonzero(self.givens == 0)
        who = self.everyone[self.random.random(len(grids)) < MUTATED_SHARE]
        blank = self.random.integers(len(rows), size=len(who))
        here = who, rows[blank], columns[blank]
        if self.settings.mutation == "reset":
            grids[here] = self.random.integers(1, len(self.givens) + 1, len(who))
            return
        in_same_row = self.random.integers(rows.searchsorted(rows[blank]), rows.searchsorted(rows[blank], "right"))
        there = who, rows[blank], columns[in_same_row]
        grids[here], grids[there] = grids[there], grids[here]


class GeneticSolver(Solver):
    """A node is one grid judged. The score is three times the cells, less the repeats, whatever the fitness."""

    puzzles_at_once = 1

    def search(self, puzzle: Grid, seed: int, budget: Budget) -> Result:
        perfect, settings = 3 * puzzle.shape.cells, self.settings
        history: list[int] = []
        nodes, closest, fittest, stale = 0, puzzle, np.inf, 0

        def result() -> Result:
            solved = history[-1] == perfect
            found = {"solutions": int(solved), "solution": closest if solved else None, "closest": closest}
            scores = {"score": history[-1], "best": closest.cells, "history": tuple(history)}
            return SudokuResult.of(
                budget.status, nodes=nodes, attempts=nodes, seconds=budget.seconds, **found, **scores
            )

        with budget:
            population = Population(puzzle, settings, seed)
            while True:
                repeats, faults = population.faults()
                repeats = repeats[: budget.limits.nodes - nodes]
                nodes += len(repeats)
                score = perfect - int(repeats.min())
                if not history or score > history[-1]:
                    closest = puzzle.filled(population.grids[repeats.argmin()].ravel())
                history.append(max([score, *history[-1:]]))
                is_last = len(history) >= settings.generations or not puzzle.blanks
                is_over = is_last and len(repeats) == settings.population  # or else the node limit has cut it short
                budget.judge(nodes=nodes, solutions=int(score == perfect), ending="gave_up" if is_over else None)
                if budget.status != "running":
                    return result()
                budget.report(result)
                fittest, stale = (faults.min(), 0) if faults.min() < fittest else (fittest, stale + 1)
                if stale < PATIENCE:
                    population.breed(faults)
                else:
                    population.grids, fittest = population.at_random(), np.inf
