"""Scores on Raphaël Anjou's ten Eternity II instances. It uses every core, and goes on where it was stopped."""

import argparse
import os

from measure import ROOT, study_instances

from clew import study

DEPTH_FIRST = [
    *("naive-clean", "naive-codegen", "rowmajor-bottomup", "spiral-in", "spiral-out", "verhaard-comb", "border-first"),
    *("border-mrv", "mrv-rare", "mrv-fc", "mrv-ac3", "mrv-gacolor"),
    *("break-1", "break-2", "verhaard-slip", "blackwood-comb-break"),
]
BEST_BOARD = [
    *("dfs-fitted", "dfs-codegen", "dfs-comb", "dfs-restarts", "dfs-best"),
    *("beam-plain", "beam-comb", "beam-counts", "beam-colours", "beam-ends", "beam"),
    *("beam-merge", "beam-shrinking", "beam-repair", "auto"),
]
STUDIES = {
    "ideas": {"name": "What each idea gains in five seconds", "time": 5, "variants": DEPTH_FIRST + BEST_BOARD},
    "minute": {"name": "Best boards in a minute", "time": 60, "variants": ["auto", "dfs-best"]},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=STUDIES)
    name = parser.parse_args().study
    results = ROOT / "benchmarks" / f"{name}.jsonl"
    study.run(study.Study("edge", list(map(str, study_instances())), **STUDIES[name]), results, workers=os.cpu_count())
    print(*study.report(results, results.with_name(f"{name}-report")), sep="\n")
