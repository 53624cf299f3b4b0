"""Arrays in compiled code give NumPy's values, dtypes, layouts, warnings and errors."""

import subprocess
import sys

import numpy as np
import pytest
from array_cases import differences

import clew

CASES = {
    "views": """
        a[x:y]
        a[x::y]
        g[x:, y]
        g[None, x]
        c[x, ..., y:]
        k[x:y, ::-1].T
        a[:u[0]], a[z[0]:]
        a[x / 2:]
        g[x, y, :]
        a[...], g[x, y, ...]
        a[2**70:], a[:-2**70], a[::2**70]
        g[2**70, :]
        i = slice(x, y); a[i]
        q, r = a[x:y]; q, r
        len(a[x:]), g.shape, g.size, g.ndim, k.strides, a.itemsize, g.T.shape
        a.dtype == np.int64, u.dtype, np.iinfo(u.dtype).max, np.iinfo(np.int32).min
        bool(a[x:y])
        t = g[x]; t[y] = 100; g, t
        t = np.zeros(4); v = t[1:]; v[0] = 1; t, v
        g.ravel(), k.ravel(), s.ravel(), k.flatten()
        a.reshape(2, 4), a.reshape((x, -1))
        np.flip(a[x:]), np.flip(c), np.fliplr(k), np.flipud(g)
        np.diag(k, x), k.diagonal(y), np.diagonal(g), np.diag(a[:2])
    """,
    "assignment": """
        a[1:] = a[:-1]; a
        a[:] = a[::-1]; a
        a[::2] = a[:4]; a
        a[x:] = a[:y]; a
        u[:] = x; u
        u[:] = a; u
        a[:] = w; a
        h[:] = w; h
        m[x:] = False; m
        g[x] = y; g
        g[x] = g[:, y]; g
        g[:] = g.T; g
        g[x, :] = [1, 2, 3, y]; g
        a[x] = g; a
        fixed[:] = 0; 0
        a.fill(x); u.fill(x); a
        g[0], g[1] = g[1], g[0]; g
        t = a if x else g; t[1] = y; t
    """,
    "masks and indices": """
        a[m], g[g > x]
        a[p], a[p - x], s[u % 8]
        a[[0, x, y]]
        a[m[:x]]
        g[m[:4]]
        g[p % 4, p // 2]
        a[m] = x; a
        a[p] = a; a
        p[p] = np.arange(8); p
        a[p + x] = y; a
        a[np.array([0, 0, y])] += 1; a
        m[m] = False; m
        g[p % 4, p // 2] = a; g
        g[x, m[:4]] = y; g
    """,
    "making": """
        np.zeros(x), np.ones(y, int)
        np.zeros((x, y), np.uint8)
        np.full(3, x, np.uint8)
        np.zeros_like(k), np.ones_like(s), np.full_like(g, x), np.zeros_like(a, dtype=float)
        np.arange(x, 9, y)
        np.array([x, y]), np.array([x, 2.5]), np.array([True, x > 0])
        np.array([i for i in range(x)])
        np.array([[x, y], [1, 2]])
        a.copy(), k.copy(), np.copy(k), s.copy(), c.copy(), copy.copy(k)
        a.astype(np.uint8), f.astype(int), k.astype(float), a.astype(bool), z.astype(np.float32)
        w.astype(int)
        g.tolist(), m.tolist(), h.tolist(), z.tolist(), a[:1].item()
        np.roll(a, x), np.roll(s[:y], x), np.roll(m, a[0])
        np.concatenate((a[x:], u)), np.append(a, 1.5)
    """,
    "operators": """
        a + p, a - x, x * a, a // y, a % y
        a / y
        u + u, u * 2, u - s, -u, ~u, abs(s)
        u + x
        u > x, u == -1, z > a, z == x
        a << y, a >> y, u << u, s >> s, z >> np.uint64(3)
        m - m
        a ** 2, f ** 2, a ** y
        w - w, w / w
        w < f, w == w, w != w, h == 0.1
        g + g[0], g * g[:, :1], k + k, g.T + g, k + 1
        a[x:] + a[y:]
        a[1:] += a[:-1]; a
        g += g.T; g
        m[3:] |= m[:-3]; m
        a *= 0.5; a
        a //= y; a
        u += x; u
        s += a; s
        np.where(m, u, x)
        np.array_equal(a, a), np.array_equal(a[:x], p[:y]), np.array_equal(w, w)
        x in a, y in g, 2.5 in f, x not in u
        f + h, h * 2.5, np.maximum(w, f), np.sqrt(f)
    """,
    "reductions": """
        a.sum(), u.sum(), m.sum(), s.prod(), z.sum(), g.sum(), c.sum()
        f.sum(), h.sum(), long[x:].sum(), long[::y].sum(), long.astype(np.float32).sum()
        a[:x].max()
        a[:x].argmin()
        w.max(), w.min(), w.argmax(), w.argmin(), z.max(), m.max(), k.argmax(), k.min()
        m.any(), m.all(), np.all(a), np.any(w), (g > x).all(), np.count_nonzero(g)
        g.sum(axis=0), k.sum(1), g.max(axis=-1), g.argmin(0), (g > 0).any(axis=1), c.sum(axis=1)
        np.nonzero(k), np.where(g > x), np.argwhere(k), np.argwhere(g > x)
        a.mean(), f.mean(), u[:x].mean(), u.cumsum(), a @ p
        np.sort(s[x:]), np.sort(w), np.argsort(a), np.argsort(p), a.argsort(kind="stable")
        np.searchsorted(np.sort(a), x), np.searchsorted(a, y, side="right")
    """,
    "iterators and bytes": """
        [v for v in a[x:]], [r.sum() for r in g], list(reversed(a))
        [(i, v) for i, v in np.ndenumerate(k)]
        g.flat[x] = y; g
        t = {u[:x].tobytes(): 1, "": 2}; u[:y].tobytes() in t, t, u.tobytes() < s.tobytes()
        [v.item() for v in np.nditer(g)]
        [g[i] for i in np.ndindex(g.shape)], g.flat[x]
        g.T.tobytes(), hash(a.tobytes()), len(u[:x].tobytes()), u[:0].tobytes() == ""
    """,
    "left to numpy": """
        np.delete(a, x)
        np.unique(a), np.bincount(p), np.searchsorted(np.sort(a), x), np.isin(a, p)
        np.fill_diagonal(g, x); g
        np.fliplr(g)[0, 0] = 99; g
        np.add(a, 1, out=p); p
        np.split(a, 2), np.divmod(a, 3), np.argpartition(p, 2)[2]
        np.bitwise_or.reduce(a), np.maximum.accumulate(a), np.add.outer(a, p)
        np.squeeze(g[:x])
        t = np.array(x); t[()] = 4; t[...] += 1; t, t + 1, t[()], int(t), t.shape, t.size
        np.exp(h), np.log(f), g @ g, np.rot90(g), np.array(range(x))
    """,
}

HELPERS = """
import numba

@numba.njit
def divide(values, by=1):
    return values[1] // by, values[0] << 62, by / 2

@numba.njit
def put(values, value):
    values[1] = value

@numba.njit
def tail(values):
    return values[2:]
"""


@pytest.mark.parametrize("topic", CASES)
def test_compiled_code_agrees_with_numpy(topic):
    assert differences([case.strip() for case in CASES[topic].strip().splitlines()]) == {}


ODD_NUMBERS = """
import cmath, enum, numba

class Wall(enum.IntFlag):
    LEFT, RIGHT, ROOF = 1, 2, 8

class Axis(enum.IntEnum):
    X, Y = 0, 1

TURNS = (1, 1j, -1, -1j)
POINTS = np.array([0, 1 + 2j, -0.0, 1e308 + 1e308j, complex(np.inf, 1), 3j])
PLANE = np.arange(6, dtype=np.complex64).reshape(2, 3) * (1 - 1j)
"""
ODD_CASES = {
    "complex numbers": """
        q = complex(x, y); q + 1j, q - 2, 0.5 - q, q * q, x * q, q * -0.0, -q, q.conjugate(), q.real, q.imag, abs(q)
        q = x * 1j; q += y; q *= TURNS[y % 4]; q, q == y, q != 0j, bool(q), f"{q}"
        complex(x, 1) / y, 1j ** x
        complex(w[0], w[1]) * complex(w[2], y), abs(complex(w[3], w[4]))
        f[0] * 1j, 1j * a[0], h[0] + 1j, 1j * (x > 0), 2**70 * x + 1j
        cmath.sqrt(x), cmath.phase(complex(x, y)), cmath.polar(y), complex(x)
        sum([TURNS[x % 4], 1j, y]), isinstance(1j, complex), x.real, (x / 2).imag
        POINTS[x], POINTS[x] - POINTS[y], POINTS[y].imag, len(POINTS)
        POINTS[x] * POINTS[y], abs(POINTS[x] + 1), POINTS[x] == 0
        PLANE[x, y] * 2, abs(PLANE[x, y]), PLANE[1, 1].real, PLANE.shape
        old = POINTS[1]; POINTS[1] = x + 1j; new = POINTS[1]; POINTS[1] = old; new
    """,
    "flags": """
        q = Wall(x % 16); q | Wall.LEFT, q & y % 4, 4 ^ q, ~q, q + 1, bool(q), q.value, Wall.ROOF in q, q == 3
        q = Wall.LEFT; q |= Wall(y % 4); q &= ~Wall.RIGHT; q, q is Wall.LEFT, f"{q!r}", True | q, a[0] & q
        [wall for wall in Wall if x % 16 & wall], {Wall(y % 4): 1}.get(1)
        a[Axis.Y], g[Axis.X, y], a[Wall(x % 4)]
        u[0] + Axis.Y, Axis.Y * h[0], z[0] - Axis.X, u[0] == Axis.Y, Axis.Y < f[0], u[0] & Wall.ROOF
        u * Axis.Y, u == Axis.Y, (k != Axis.X).sum(), Wall.LEFT | s
        a[0] = Axis.Y; u[x:] = Wall.ROOF; a |= Wall.LEFT; a, u
        u += Axis.Y; u
        np.maximum(u, Axis.Y), np.where(m, Axis.Y, u), np.full(2, Axis.Y), Axis.X in k, np.count_nonzero(k == Axis.Y)
    """,
    "Numba's types": "numba.int64(x / 2), numba.uint8(y), numba.float32(x), numba.boolean(y)",
}


@pytest.mark.parametrize("topic", ODD_CASES)
def test_other_kinds_of_number(topic):
    assert differences([case.strip() for case in ODD_CASES[topic].strip().splitlines()], ODD_NUMBERS) == {}


def test_an_njit_helper_keeps_numbas_meaning():
    cases = ["divide(a, by=x)", "put(a, y); a", "t = tail(a); t[0] = x; t"]
    assert differences(cases, HELPERS) == {}


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda a: np.sqrt(a.astype(np.uint8)), "gives an array of float16"),
        (lambda a: np.random.shuffle(a), "shuffle is not in the language"),
        (lambda a: a.tobytes()[0], r"getitem\(bytes, int\) is not in the language"),
    ],
)
def test_what_cannot_be_exact_is_refused(function, cause):
    with pytest.raises(clew.CompileError, match=cause):
        clew.fast(function, compiled=True)(np.arange(3))


STEPS = np.array([[1, 2, 3], [3, 1, 2], [2, 2, 0]])


class Scrambled(clew.Problem, undo="auto"):
    """Every kind of write to many elements, which only the trail takes back."""

    def __init__(self):
        self.row, self.grid = np.arange(6), np.zeros((3, 4), np.int8)[:, 1:]
        self.cube, self.latest = np.zeros((2, 2, 2), np.uint8), np.zeros(3, int)
        self.kept = []

    def options(self, depth):
        return np.flatnonzero(STEPS[depth])

    def choose(self, depth, option):
        self.row[1:] += self.row[:-1]
        self.row[self.row % 3 == option] = depth
        self.row[option : option + 2].sort()
        self.grid[:, option] = STEPS[depth]
        self.grid[[option, 0], depth] += 1
        np.fill_diagonal(self.grid[1:], option)
        self.cube[..., option % 2].fill(depth + 1)
        self.latest = self.latest.copy()
        self.latest[depth] = option
        self.latest[:1] += 1

    def complete(self, depth):
        if depth == 3:
            self.kept.append(self.latest)  # it stays as choose left it, since choose made it
        return depth == 3

    def key(self, depth):
        return self.row.tobytes(), self.latest.tobytes(), depth

    def solution(self):
        return [array.tolist() for array in (self.row, self.grid, self.cube, self.latest, *self.kept[:1])]


def test_automatic_undo_takes_back_writes_to_many_elements():
    expected = list(clew.solutions(Scrambled(), compiled=False))
    assert list(clew.solutions(Scrambled(), compiled=True)) == expected


class Wrapping(clew.Problem, arithmetic="wrap"):
    def __init__(self):
        self.narrow, self.wide = np.array([200, 100], np.uint8), np.array([3, 300])
        self.found = np.zeros(4, int)

    def options(self, depth):
        return self.wide[:1]

    def choose(self, depth, option):
        self.found[:2] = (self.narrow * option).max(), np.cumprod(self.wide)[1]
        self.narrow[:] = self.wide[1]
        self.found[2:] = self.narrow

    def complete(self, depth):
        return depth == 1

    def solution(self):
        return self.found.tolist()


def test_where_numbers_wrap_they_have_64_bits_beside_an_array_and_are_cut_to_fit_one():
    assert list(clew.solutions(Wrapping(), compiled=True)) == [[600, 900, 44, 44]]


class WritesToGlobal(Wrapping):
    def choose(self, depth, option):
        np.fill_diagonal(STEPS, option)


def test_a_class_may_not_have_numpy_write_to_a_global():
    with pytest.raises(clew.CompileError, match="no part of the problem"):
        clew.count(WritesToGlobal(), compiled=True)


GARBAGE = """
import resource, sys
import numpy as np
import clew

@clew.fast(compiled=True)
def churn(rounds):
    kept = [np.full(9, n)[1:] for n in range(50)]
    for n in range(rounds):
        kept[n % 50] = (kept[n % 50] + np.ones(1000, int)[:8])[::-1]
    return sum(row.sum() for row in kept)

churn(1000)
before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(churn(200_000), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 1.2 * before, "numba" in sys.modules)
"""


def test_arrays_are_collected_but_for_those_that_a_view_holds():
    output = subprocess.run([sys.executable, "-c", GARBAGE], capture_output=True, text=True, check=True).stdout
    total, is_flat, has_numba = output.split()
    assert int(total) == 8 * (sum(range(50)) + 200_000)
    assert is_flat == "True"
    assert has_numba == "False"
