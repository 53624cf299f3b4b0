"""ft06 by Giffler-Thompson branch and bound."""

import math
import random

FT06 = [
    [(2, 1), (0, 3), (1, 6), (3, 7), (5, 3), (4, 6)],
    [(1, 8), (2, 5), (4, 10), (5, 10), (0, 10), (3, 4)],
    [(2, 5), (3, 4), (5, 8), (0, 9), (1, 1), (4, 7)],
    [(1, 5), (0, 5), (2, 5), (3, 3), (4, 8), (5, 9)],
    [(2, 9), (1, 3), (4, 5), (5, 4), (0, 3), (3, 1)],
    [(1, 3), (3, 3), (5, 9), (0, 10), (4, 4), (2, 1)],
]


def shop(n, m, seed):
    rng = random.Random(seed)
    return [[(k, rng.randrange(1, 20)) for k in rng.sample(range(m), m)] for _ in range(n)]


def makespan(jobs):
    nxt, job_free, mach_free = [0] * len(jobs), [0] * len(jobs), [0] * len(jobs[0])
    best = math.inf

    def go():
        nonlocal best
        ready = [(j, *jobs[j][k]) for j, k in enumerate(nxt) if k < len(jobs[j])]
        if not ready:
            best = min(best, max(job_free))
            return
        if max(job_free[j] + sum(t for _, t in jobs[j][k:]) for j, k in enumerate(nxt)) >= best:
            return
        load = list(mach_free)
        for j, k in enumerate(nxt):
            for m, t in jobs[j][k:]:
                load[m] += t
        if max(load) >= best:
            return
        end, machine = min((max(job_free[j], mach_free[m]) + t, m) for j, m, t in ready)
        for j, m, t in ready:
            start = max(job_free[j], mach_free[m])
            if m == machine and start < end:
                saved = job_free[j], mach_free[m]
                job_free[j] = mach_free[m] = start + t
                nxt[j] += 1
                go()
                nxt[j] -= 1
                job_free[j], mach_free[m] = saved

    go()
    return best


if __name__ == "__main__":
    print(makespan(FT06), [makespan(shop(6, 6, s)) for s in range(3)])
