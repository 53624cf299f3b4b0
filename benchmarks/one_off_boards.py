"""`auto` from a damaged board, on the small puzzles, and with one clue. About 90 seconds on one core."""

import tempfile

from measure import fresh_process, machine, public

SMALL = ("e2-clue-clue1.json", "e2-clue-clue2.json", *(f"set1_pieces_0{it}.txt" for it in ("5x05", "6x06", "7x07")))
DAMAGED = public("edge/boards/border_first_lcv__v00.json")
RUNS = {f"`{name}`": [public(f"edge/small/{name}"), "--time", 10] for name in SMALL} | {
    "`variant_00` from a board of 346": [public("edge/study/variant_00.json"), "--from", DAMAGED, "--time", 10],
    "`one_clue`": [public("edge/study/one_clue.json"), "--time", 60],
}

if __name__ == "__main__":
    print(machine(), end="\n\n")
    print("| Puzzle | Score | Seconds | Peak memory |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as cache:
        for name, arguments in RUNS.items():
            result, _, memory = fresh_process(["edge", "solve", *arguments], cache)
            score = f"{result['score']} of {result['max_score']}"
            print(f"| {name} | {score} | {result['seconds']:.2f} | {memory:,.0f} MB |", flush=True)
