"""Random ints, floats and strs, crowded around the places where a representation changes."""

import math

WIDTHS = (8, 31, 32, 53, 62, 62, 63, 63, 63, 64, 64, 127, 128, 255, 256, 300)
PLAIN_FLOATS = (0.0, 1.0, -1.0, 2.0, 3.0, 0.5, 1.5, 2.5, -2.5, 0.1, 0.3, 2.675, -7.25, 100.0)
EDGE_FLOATS = (-0.0, math.inf, -math.inf, 5e-324, 1e-300, 1e-5, 1e16, 1e22, 1.7e308, -1e300, 2.0**53, 2.0**63)
WORDS = ("", "a", "b", "ab", "a", "Q", ".", " ", "12", "-7", "1.5", "a,b", " a b ")
ASCII = ("ab", "abc", "abcXYZ", "0123456789", "ab ,.", "aB1_ -'\"\\\n\t")
# One, two and four bytes a character, and letters whose other case has another length or width.
BEYOND_ASCII = ("ab\xe9\xff\xdf\xa0", "a \u03a3\u0416\u4e2d", "aZ\xe9\u20ac\U0001f600")


def small_int(random):
    return random.choice((0, 1, 1, 2, 2, 3, 4, 5, -1, random.randint(-9, 20), random.randint(-300, 1000)))


def wide_int(random):
    width = random.choice(WIDTHS)
    size = 2**width + random.randint(-2, 1) if random.random() < 0.7 else random.getrandbits(width)
    return -size if random.random() < 0.3 else size


def any_int(random, wide=0.3):
    return wide_int(random) if random.random() < wide else small_int(random)


def any_float(random, nan=False):
    if nan and random.random() < 0.15:
        return math.nan
    return random.choice((*random.choices(PLAIN_FLOATS, k=3), random.choice(EDGE_FLOATS), random.uniform(-50, 50)))


def any_str(random):
    if random.random() < 0.4:
        return random.choice(WORDS)
    alphabet = random.choice(BEYOND_ASCII if random.random() < 0.15 else ASCII)
    return "".join(random.choices(alphabet, k=random.choice((1, 2, 3, 7, 8, 15, 16, random.randint(0, 20)))))


def spell(value):
    """Return source for a number, a str, or lists and tuples of them. It may need `math`."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(value).replace("inf", "math.inf").replace("nan", "math.nan")
    if isinstance(value, list):
        return f"[{', '.join(map(spell, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(spell, value))}{',' * (len(value) == 1)})"
    return ascii(value)
