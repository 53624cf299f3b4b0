"""Every sudoku method on the same easy and hard puzzles, to the first solution."""

from itertools import islice

from measure import machine, public

from clew.problems import sudoku

COUNT, SECONDS = 32, 10


def cells(variant, puzzles):
    sudoku.solve(puzzles[0], variant, nodes=1)  # compiles
    found = sudoku.solve_many(puzzles, variant, time=SECONDS).arrays()
    return f"{found['solutions'].sum()} | {found['nodes'].mean():,.0f} | {found['seconds'].mean() * 1e6:,.0f}"


if __name__ == "__main__":
    easy = list(islice(sudoku.Generator(blanks=45, difficulty="singles"), COUNT))
    hard = list(islice(sudoku.read(public("sudoku/sets/forum_hardest_11plus.txt")), COUNT))
    print(machine(), end="\n\n")
    print("| Variant | Easy: solved | Nodes | µs | Hard: solved | Nodes | µs |\n|---|--:|--:|--:|--:|--:|--:|")
    for name in sudoku.VARIANTS:
        print(f"| `{name}` | {cells(name, easy)} | {cells(name, hard)} |", flush=True)
