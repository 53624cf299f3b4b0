"""The whole command `clew queens count 16 --workers 1` against the bit-mask search in C. Run it on an idle machine."""

import tempfile

import yardsticks
from measure import fresh_process, machine, paired_rates

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        runs = []

        def ours():
            runs.append(fresh_process(["queens", "count", 16, "--workers", 1], cache))
            return 1 / runs[-1][1]

        first = 1 / ours()
        mine, theirs, ratio, low, high = paired_rates(ours, lambda: 1 / yardsticks.queens("bits", 16)["seconds"], 5)
    print(machine())
    print(f"C: {1 / theirs:.2f} s. clew: {1 / mine:.2f} s, of which {runs[-1][0]['seconds']:.2f} s is search.")
    print(f"With an empty cache: {first:.1f} s.")
    print(f"{ratio:.2g} times as fast ({low:.2g} to {high:.2g})")
