"""N queens the way textbooks print it: a nested function, three sets, and counters in one-item lists."""


def count(n):
    files, ups, downs = set(), set(), set()
    found, tried = [0], [0]

    def rank(r):
        if r == n:
            found[0] += 1
            return
        for f in range(n):
            tried[0] += 1
            if f in files or r + f in ups or r - f in downs:
                continue
            files.add(f)
            ups.add(r + f)
            downs.add(r - f)
            rank(r + 1)
            files.discard(f)
            ups.discard(r + f)
            downs.discard(r - f)

    rank(0)
    return found[0], tried[0]


if __name__ == "__main__":
    print(count(12))
