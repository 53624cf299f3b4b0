"""Runs one task on one rival library, and prints its answer and its seconds.

It needs no clew, so it can have its own Python.
Each first runs a tiny task of the same kind, so that imports and compiling are not timed.
"""

import json
import sys
import time
from itertools import combinations, count


def xcover_cover(options, primary, secondary):
    from xcover import covers

    coloured = any(":" in item for option in options for item in option)
    return sum(1 for _ in covers(options, primary, secondary, colored=coloured))


def _cp_sat(model, listener=None):
    from ortools.sat.python import cp_model

    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = listener is not None
    assert solver.solve(model, listener) == cp_model.OPTIMAL
    return round(solver.objective_value)


def ortools_queens(n):
    from ortools.sat.python import cp_model

    class Counter(cp_model.CpSolverSolutionCallback):
        found = 0

        def on_solution_callback(self):
            self.found += 1

    model, counter = cp_model.CpModel(), Counter()
    columns = [model.new_int_var(0, n - 1, "") for _ in range(n)]
    for slope in (-1, 0, 1):
        model.add_all_different(it + slope * row for row, it in enumerate(columns))
    _cp_sat(model, counter)
    return counter.found


def ortools_golomb(n):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    marks = [model.new_int_var(0, n * n if it else 0, "") for it in range(n)]
    distances = {pair: model.new_int_var(1, n * n, "") for pair in combinations(range(n), 2)}
    for (first, second), it in distances.items():
        model.add(it == marks[second] - marks[first])
    model.add_all_different(distances.values())
    model.add(distances[0, 1] < distances[n - 2, n - 1])
    model.minimize(marks[-1])
    return _cp_sat(model)


def ortools_colouring(n, edges, clique):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    colours, highest = [model.new_int_var(0, n - 1, "") for _ in range(n)], model.new_int_var(0, n - 1, "")
    for first, second in edges:
        model.add(colours[first] != colours[second])
    for colour, vertex in enumerate(clique):
        model.add(colours[vertex] == colour)
    model.add_max_equality(highest, colours)
    model.minimize(highest)
    return _cp_sat(model) + 1


def nucs_queens(n):
    from nucs.examples.queens.queens_problem import QueensProblem
    from nucs.solvers.backtrack_solver import BacktrackSolver

    return sum(1 for _ in BacktrackSolver(QueensProblem(n), log_level="ERROR").solve())


def nucs_golomb(n):
    from nucs.examples.golomb.golomb_problem import GolombProblem, golomb_consistency_algorithm
    from nucs.solvers.backtrack_solver import BacktrackSolver
    from nucs.solvers.consistency_algorithms import register_consistency_algorithm

    problem, algorithm = GolombProblem(n, True), register_consistency_algorithm(golomb_consistency_algorithm)
    solver = BacktrackSolver(problem, consistency_algorithm=algorithm, log_level="ERROR")
    return int(solver.minimize(problem.length_idx)[problem.length_idx])


def nucs_colouring(n, edges, clique):
    from nucs.heuristics.heuristics import VAR_HEURISTIC_SMALLEST_DOMAIN
    from nucs.problems.problem import Problem
    from nucs.propagators.propagators import ALG_NEQ
    from nucs.solvers.backtrack_solver import BacktrackSolver

    for colours in count(len(clique)):
        problem = Problem([(clique.index(it),) * 2 if it in clique else (0, colours - 1) for it in range(n)])
        for edge in edges:
            problem.add_propagator(ALG_NEQ, edge)
        for _ in BacktrackSolver(problem, var_heuristic=VAR_HEURISTIC_SMALLEST_DOMAIN, log_level="ERROR").solve():
            return colours
    return None


def constraint_queens(n):
    from constraint import Problem

    problem = Problem()
    problem.addVariables(range(n), range(n))
    for first, second in combinations(range(n), 2):
        problem.addConstraint(lambda a, b, apart=second - first: abs(a - b) not in (0, apart), (first, second))
    return len(problem.getSolutions())


def constraint_golomb(n):
    """It has no optimiser, so the ruler is shortened until there is none."""
    from constraint import Problem

    length = n * n
    while True:
        problem = Problem()
        for mark in range(n):
            problem.addVariable(mark, range(length - 1, 0, -1) if mark else [0])
            if mark:
                problem.addConstraint(lambda a, b: a < b, (mark - 1, mark))
            if mark > 1:
                problem.addConstraint(_are_distances_distinct, list(range(mark + 1)))
        if (ruler := problem.getSolution()) is None:
            return length
        length = ruler[n - 1]


def _are_distances_distinct(*marks):
    distances = [second - first for first, second in combinations(marks, 2)]
    return len(set(distances)) == len(distances)


def constraint_colouring(n, edges, clique):
    from constraint import AllDifferentConstraint, Problem

    for colours in count(len(clique)):
        problem = Problem()
        for vertex in range(n):
            problem.addVariable(vertex, [clique.index(vertex)] if vertex in clique else range(colours))
        for edge in edges:
            problem.addConstraint(AllDifferentConstraint(), edge)
        if problem.getSolution():
            return colours
    return None


TINY = {
    "queens": [5],
    "golomb": [4],
    "colouring": [3, [[0, 1], [1, 2], [0, 2]], [0, 1]],
    "cover": [[["a"], ["b"], ["a", "b"]], ["a", "b"], []],
}

if __name__ == "__main__":
    library, task = sys.argv[1:]
    solve, arguments = globals()[f"{library}_{task}"], json.load(sys.stdin)
    solve(*TINY[task])
    began = time.perf_counter()
    print(json.dumps([solve(*arguments), time.perf_counter() - began]))
