"""SEND + MORE = MONEY, the lazy way."""


def solve(words, total):
    letters, lead = sorted(set("".join(words) + total)), {w[0] for w in [*words, total]}
    digit = {}

    def value(w):
        v = 0
        for c in w:
            v = 10 * v + digit[c]
        return v

    def go(k):
        if k == len(letters):
            if sum(map(value, words)) == value(total):
                yield value(total)
            return
        for d in range(10):
            if d not in digit.values() and (d or letters[k] not in lead):
                digit[letters[k]] = d
                yield from go(k + 1)
                del digit[letters[k]]

    return list(go(0))


if __name__ == "__main__":
    print(solve(["SEND", "MORE"], "MONEY"))
