"""Every operator and usual method of each container, as lines for the drivers in `containers`.

`c` is the container. Each step brings small ints `i` and `j`, values `x` and `y`, and a list of values `xs`. A line
holds operations with " ; " between them, and {{a b}} stands for one operation with each word. A line may start with
marks: "grow" and "shrink" for what it does to the size, and "order" if it needs values that can be ordered.
"""

INT = """
    x {{+ - * / // % & | ^ < <= > >= == != and or}} y ; x {{+ * // %}} i ; x {{< == >= + / //}} float(y)
    x {{<< >>}} i ; x {{<< >>}} (j % 300) ; x ** (i % 6) ; x ** -(i % 3) ; pow(x, i, y) ; pow(x, abs(y), j)
    {{- + ~ not}} x ; {{abs bool float str repr bin hex oct int round}}(x) ; x {{+ * &}} (i > j) ; x & -x
    x.{{bit_length bit_count}}() ; divmod(x, y) ; round(x, -(i % 25)) ; {{min max}}(x, y, i) ; int(str(x))
    math.{{gcd lcm}}(x, y) ; math.{{isqrt sqrt log log2 floor}}(x) ; math.{{comb perm}}(x, i % 5)
    math.factorial(min(i, 40)) ; {{sum math.prod sorted}}(xs) ; f"{x:{{d , x #b 012d +d >30 e .2f}}}"
    c = x ; c {{+= -= ^= |= &= //= %=}} x ; c = c * x % 2**300 ; c = (c << i % 70) % 2**128 ; c >>= i
"""

FLOAT = """
    x {{+ - * / // % < <= > >= == != and or}} y ; x {{+ - * / // % < == **}} i ; i {{- / // %}} x ; abs(x) ** y
    {{- + not}} x ; {{abs bool int str repr round}}(x) ; round(x, i % 9 - 3) ; divmod(x, y) ; {{min max}}(x, y)
    x.is_integer() ; float(repr(x)) ; {{sum math.fsum math.prod}}(xs) ; x {{< ==}} 2**53 + 1 ; x <= 2**63 - 1
    math.{{floor ceil trunc sqrt exp log log2 log10 sin cos tan atan fabs isinf isnan isfinite}}(x)
    math.{{hypot atan2 fmod pow isclose log}}(x, y) ; math.copysign(x, i) ; f"{x:{{.2f 10.3f .0f g e .3 .1% +}}}"
    c = x ; c {{+= -= *= /= //= %=}} x
"""

STR = """
    grow: c += x ; c = x + c ; c = c[:i] + x + c[i:] ; c = x.join(xs)
    shrink: c = c[1:] ; c = c[i:j] ; c = c.replace(x, "") ; c = c.strip(x)
    c[i] ; c[i:j] ; c[::-1] ; c[i:j:2] ; c[j::i] ; x * (i % 4) ; x {{+ < <= > >= == != in}} y ; x in c
    {{len bool repr list sorted set min max tuple}}(c) ; {{int float ord}}(x) ; int(x, 16) ; chr(i * j)
    list({{reversed enumerate}}(c)) ; c.{{upper lower title capitalize swapcase casefold split splitlines}}()
    c.{{strip lstrip rstrip}}() ; x.{{isdigit isalpha isalnum isspace isupper islower isdecimal isascii}}()
    c.{{find rfind index rindex count startswith endswith split rsplit partition rpartition}}(x)
    c.{{lstrip rstrip removeprefix removesuffix}}(x) ; c.{{find rfind count}}(x, i, j) ; c.startswith((x, y))
    c.{{split rsplit}}(x, i) ; c.split(None, i) ; c.replace(x, y) ; c.replace(x, y, i)
    x.{{ljust rjust center zfill}}(i) ; x.{{ljust rjust center}}(i, y[:1]) ; f"{x:{{>9 <9 *^9 .3}}}|{y!r}"
"""

SEQUENCE = """
    c[i] ; {{len bool list tuple set repr any all}}(c) ; x in c ; x not in c ; c.{{count index}}(x)
    c.index(x, i, j) ; list({{reversed enumerate}}(c)) ; list(zip(c, xs)) ; [v for v in c if v != x]
    order: {{min max sorted}}(c) ; sorted(c, reverse=True) ; max(c, default=x)
    sorted(c, key=lambda v: len(str(v))) ; min(c, key=str)
"""
SLICES = "c[i:j] ; c[i:] ; c[:j] ; c[::-1] ; c[i:j:2] ; c[i:j:-3] ; c[j::i] ; c * (i % 3) ; [*c[:2], *xs]\n"

TUPLE = """
    grow: c += (x,) ; c = (x, *c) ; c += tuple(xs)
    shrink: c = c[1:] ; c = c[:-2] ; c = c[i:j]
    c {{+ == !=}} tuple(xs) ; {c: 1}.get(tuple(list(c))) ; x, y = c[:i] ; x, *xs, y = c
    order: c {{< <= > >=}} tuple(xs) ; c {{< >=}} c[:i] + (x,)
"""

LIST = """
    grow: c.append(x) ; c.extend(xs) ; c += xs ; c.insert(i, x) ; c[i:i] = xs
    shrink: c.pop() ; c.pop(i) ; c.remove(x) ; del c[i] ; del c[i : i + 3] ; del c[i::5]
    c[i] = x ; c[i], c[j] = c[j], c[i] ; c[i:j] = xs ; c[i:j:2] = xs ; c[::-1] = c ; c[i:j] = c ; del c[i:j:-2]
    c.{{reverse copy clear}}() ; c.extend(c) ; c *= i % 3 ; c {{+ == !=}} xs ; x, *xs, y = c ; c.sort(key=str)
    order: c.sort() ; c.sort(reverse=True) ; c {{< <= > >=}} xs ; c {{< >=}} c[:i] + [x]
"""

DEQUE = """
    grow: c.{{append appendleft}}(x) ; c.{{extend extendleft}}(xs) ; c += xs ; c.insert(i, x)
    shrink: c.{{pop popleft}}() ; c.remove(x) ; del c[i]
    c[i] = x ; c.rotate(i) ; c.{{rotate reverse copy clear}}() ; c {{+ == !=}} deque(xs) ; c.extend(c) ; c.maxlen
    c = deque(c, maxlen=i) ; c = deque(c)
    order: c {{< >=}} deque(xs)
"""

# Nothing here may show the order of a set, and so what `pop` takes is put back.
ANY_SET = """
    {{len bool set frozenset any all}}(c) ; x in c ; x not in c ; c.copy() ; sorted(map(repr, c)) ; {*c, x}
    c {{| & - ^ < <= > >= == !=}} set(xs) ; frozenset(xs) {{| & - ^ <=}} c ; {v for v in c if v != x}
    c.{{union intersection difference symmetric_difference issubset issuperset isdisjoint}}(xs)
    c {{<= < ==}} c | {x} ; c.union(xs, [x])
    order: {{min max sorted}}(c)
"""

SET = """
    grow: c.add(x) ; c.update(xs) ; c |= set(xs)
    shrink: c.{{discard remove}}(x) ; c -= set(xs) ; c.difference_update(xs)
    c {{&= ^=}} set(xs) ; c.{{intersection_update symmetric_difference_update}}(xs) ; c.add(c.pop())
    c.clear() ; c {{|= &= ^=}} c
"""

FROZENSET = """
    grow: c |= {x} ; c = c.union(xs)
    shrink: c -= {x} ; c = c.difference(xs)
    c {{&= ^=}} frozenset(xs) ; len({c, frozenset(xs), c | {x}}) ; {c: 1}.get(frozenset(set(c)))
"""

MAPPING = """
    grow: c[x] = i ; c.setdefault(x, i) ; c.update({v: j for v in xs}) ; c[x] = c.get(x, 0) + 1
    shrink: del c[x] ; c.pop(x) ; c.pop(x, None) ; c.popitem() ; [c.pop(v, 0) for v in xs] ; c.pop(next(iter(c)))
    c[x] ; c[x] += i ; c.get(x) ; c.get(x, j) ; x in c ; x not in c ; {{len bool list set dict repr}}(c)
    list(c.{{keys values items}}()) ; list(reversed(c)) ; sum(c.values()) ; i in c.values() ; (x, i) in c.items()
    c.{{copy clear}}() ; c.keys() {{& | - ==}} set(xs) ; c {{== !=}} dict.fromkeys(xs, 1) ; {**c, x: i}
    max(c, key=c.get) ; {v: k for k, v in c.items()}
    order: sorted(c) ; sorted(c.items()) ; min(c)
"""

DICT = """
    c | {x: i, y: j} ; c |= dict.fromkeys(xs, i) ; c.update(zip(xs, range(9))) ; c == dict(reversed(c.items()))
"""

COUNTER = """
    grow: c.{{update subtract}}(xs)
    c {{+ - & | += -= &= |= == <= >}} Counter(xs) ; {{+ -}}c ; c.most_common() ; c.most_common(i) ; c.total()
    list(Counter(xs).elements()) ; c.subtract({x: i})
"""

RANGE = """
    grow: c = range(i) ; c = range(i, j) ; c = range(x, x + j, i) ; c = range(x, x - 9 * j, -abs(i))
    shrink: c = c[i:j] ; c = c[::i]
    c[i] ; c[i:j:-2] ; {{len bool list tuple set repr sum min max}}(c) ; list({{reversed enumerate}}(c))
    {{x i j}} in c ; c.{{index count}}(i) ; c.{{start stop step}} ; c {{== !=}} range(i, j) ; [v * 2 for v in c]
"""

HEAP = """
    grow: heapq.heappush(c, x) ; c += xs ; heapq.heapify(c)
    shrink: heapq.heappop(c) ; [heapq.heappop(c) for _ in xs]
    heapq.{{heappushpop heapreplace}}(c, x) ; heapq.{{nsmallest nlargest}}(i, c) ; c[0]
    heapq.{{nsmallest nlargest}}(i, c, key=str)
"""

SORTED = """
    grow: bisect.{{insort insort_left insort_right}}(c, x) ; c = sorted(c + xs)
    shrink: del c[bisect.bisect_left(c, x)] ; del c[i : i + 3]
    bisect.{{bisect bisect_left bisect_right}}(c, x) ; bisect.{{bisect_left bisect_right}}(c, x, i)
    bisect.{{bisect_left bisect_right}}(c, x, abs(i), min(abs(j), len(c))) ; bisect.bisect_left(c, str(x), key=str)
"""
