"""The templates of statements, functions and classes. `templates` explains the notation."""

DECLARATIONS = """
    8:: `+v T` = `T`
    4:: `+v int` = `int`
    2:: `+v bool` = `bool`
    2:: `+v str` = `str`
    `+v float` = `float`
    `+v list T` = `list T`
    0.5:: `+v tuple T` = `tuple T`
    0.5:: `+v set K` = `set K`
    0.5:: `+v dict K T` = `dict K T`
    `+v list pair T U` = list(`iter pair T U`)
    0.7:: `+v list tuple T` = list(`iter tuple T`)
    `+v T`, `+w U` = `pair T U`
    `+v T`, (`+w U`, _) = `T`, `pair U int`
    `+v T`, `+w T`, _ = `&triple T T T`
    `+v T`, *`+w list T` = `{{list tuple}} T`
    0.5:: *`+w list T`, `+v T` = `iter T`
    0.5:: `+v T`, *`+w list T`, _ = `list T`
    0.5:: `+v T` = `+w T` = `T`
    0.5:: `+v pair T U` = (`+w T` := `T`), `U, w T`
    0.5:: `+v list T` = [$w for $x in `iter U` if ($w := `T, x U`)]
    0.5:: `+v list T` = [$g() for $g in [lambda {{: $i=$i:}} `T, i int` for $i in range(3)]]
    3:: `+v maybe T` = `&dict K T`.get(`K`)
    effect:: `+v K`, `+w T` = `&dict K T`.popitem()
    `+v list pair K T` = list(`&dict K T`.items())
    4:: `+v list pair K int` = `&Counter K`.most_common({{None 1 2}})
    2:: `+v dict K int` = dict(`&{{Counter tally}} K`)
    5:: `+v scalar D` = `scalar D`
    2:: `+v int`, `+w int` = `Point`
"""

SIMPLE = """
    8:: `=T` = `T`
    8:: `=int` {{+= += -= *= ^= |= &=}} `int`
    `=int` {{//= %=}} `divisor`
    `=int` {{<<= >>=}} `shift`
    3:: `=float` {{+= -= *= /=}} `number`
    3:: `=number` {{+= -= *=}} `number`
    3:: `=number` = {{min max}}($1, `int`)
    3:: `=str` += `str`
    2:: `=tuple T` += (`T`,)
    2:: `=frozenset K` {{|= -= ^=}} {`K`}
    `=bool` {{&= |= ^=}} `bool`
    2:: `=T`, `=T` = $2, $1
    `=T`, `=U` = `pair T U`
    2:: print(`P`, `Q`)
    0.5:: print(*`list P`, sep={{'' '-'}}, end={{'' ';'}})
    0.3:: assert `bool`, `str`
    3 loop:: if `bool`: {{break continue}}
    2 returns:: if `bool`: return `R`
    12 yields:: yield `Y`
    3 yields:: yield from `iter Y`
    6 effect:: `&list T`.append(`T`)
    2 effect:: `&list T`.extend(`{{list tuple}} T`)
    effect:: `&list T`.extend(`T, x int` for $x in `range`)
    effect:: `=list T` += `{{list tuple}} T`
    0.3 effect:: `=list T` *= `small`
    effect:: `&{{list deque}} T`.insert(`index`, `T`)
    effect:: `&list T`.{{pop pop reverse clear}}()
    effect:: `&{{list deque}} O`.remove(`O`)
    effect:: `&list O`.sort(reverse=`bool`)
    effect:: `@list T`.sort(key=lambda $x: `%O, x T`)
    effect:: del `&list T`[`index`]
    effect:: del `&list T`[`bound`:`bound`:{{None None 2 -1 -2}}]
    2 effect:: `&list T`[`bound`:`bound`] = `{{list tuple}} T`
    0.5 effect:: `@list T`[::2] = $1[::-2]
    2 effect:: heapq.heappush(`&list O`, `O`)
    0.5 effect:: heapq.heapify(`&list O`)
    effect:: bisect.{{insort insort_left}}(`&list O`, `O`)
    8 effect:: `&set K`.{{add add add discard remove}}(`K`)
    3 effect:: `=set K` {{|= &= -= ^=}} `set K`
    2 effect:: `&set K`.{{update difference_update intersection_update}}(`list K`)
    10 effect:: `&dict K T`[`K`] = `T`
    3 effect:: `@dict K int`[`@K`] = $1.get($2, 0) + `int`
    3 effect:: `&dict K list T`.setdefault(`K`, []).append(`T`)
    2 effect:: del `&dict K T`[`K`]
    effect:: `&dict K T`.pop(`K`, None)
    effect:: `&dict K T`.update(`dict K T`)
    0.5 effect:: `=dict K T` |= `dict K T`
    0.2 effect:: `&dict K T`.clear()
    8 effect:: `&deque T`.{{append appendleft}}(`T`)
    3 effect:: `&deque T`.{{extend extendleft}}(`list T`)
    3 effect:: `&deque T`.rotate(`index`)
    12 effect:: `&{{tally Counter}} K`[`K`] {{+= -=}} `int`
    4 effect:: `&Counter K`.{{update subtract}}(`list K`)
    15 effect:: `&groups K`[`K`].append(`int`)
    12 effect:: `=scalar D` {{= += -= *=}} `scalar D`
    12 effect:: `@array D`[`index`] {{= = +=}} `{{int int small float bool}}`
    12 effect:: `@grid D`[`index`, `index`] {{= = +=}} `{{int int small float bool}}`
    6 effect:: `&Box`.add(`int`)
    6 effect:: `&Node`.next = Node(`int`)
    3 effect:: `&Node`.next = None
    4 effect:: `@proc T U`(`T`)
"""

# Statements that often raise: for the bodies of `try`, and the ends of the programs that are to fail.
RISKS = """
    3:: `=T` = `list T`[`int`]
    3:: `=T` = `dict K T`[`K`]
    3:: `=int` {{//= %=}} `int` % 2
    print(`number` / (`int` % 2))
    2:: print({{int float}}(`str`))
    print({{int round}}(`float` * 1e300))
    print(math.{{sqrt log}}(`number`))
    print(`int` << `index`)
    print({{min max}}(`list S`[`small`:]))
    print(`list S`.index(`S`))
    print(`str`[`int`])
    `=T`, `=T` = `list T`
    3:: print(`&maybe int` {{+ <}} `int`)
    print(`dict str int`.get(`str`) + `int`)
    0.5:: print(len(`list T` or None))
    4:: print(`Node`.next.value)
    4:: print(Colour(`int`))
    4:: print(`@array D`[`int`])
    assert `bool`
    assert `bool`, `P`
    3:: if `bool`: raise {{ValueError KeyError IndexError Stop}}(`P`)
    if `bool`: raise {{ValueError Stop}}
    2 effect:: `&set K`.remove(`K`)
    2 effect:: del `&dict K T`[`K`]
    2 effect:: `&list T`.pop(`int`)
    effect:: `&list T`[::2] = `list T`
    2 effect:: for $k in `@dict K T`: del $1[$k]
"""

UNBOUND = """
if `bool`:
    $u = `P`
print($u)

for $x in `iter P`:
    pass
print($x)
"""

COMPOUND = """
4:: if `bool`:
    `block`

3:: if `{{bool bool T}}`:
    `block`
else:
    `block`

if `bool`:
    `block`
elif `bool`:
    `block`

if $w := `T`:
    `block, w T`

3:: if ($w := `&maybe T`) is not None:
    `block, w T`

6:: for $x in `iter T`:
    `loop, x T`

3:: for $i in `range`:
    `loop, i int`

3:: for $x, $y in `iter pair T U`:
    `loop, x T, y U`

for $i, $x in enumerate(`&list T`):
    `loop, i int, x T`

7:: for $k, $v in `&dict K T`.items():
    `pure, k K, v T`

for $x in `iter T`:
    if `bool, x T`:
        break
    `loop, x T`
else:
    `block`

2:: $n = `small`
while $n > 0 and `bool`:
    $n -= 1
    `loop`

$n = 0
while True:
    if ($n := $n + 1) > `small`:
        break
    `loop`

effect:: while `@{{list deque}} T`:
    $x = $1.pop()
    `loop, x T`

effect:: heapq.heapify(`@list O`)
while len($1) > 1:
    $x = heapq.heappop($1)
    `loop, x O`

`+t cursor T` = iter(`{{list tuple}} T`)
`=T` = next($t)

2:: try:
    `risk`
    `guarded`
except {{Exception LookupError ValueError ArithmeticError (IndexError,KeyError,ValueError,ZeroDivisionError)}}:
    `guarded`

2:: try:
    `risk`
except {{Exception (LookupError,ValueError) (ArithmeticError,AssertionError,TypeError)}} as $e:
    print({{$e str($e) repr($e) isinstance($e,KeyError)}})
else:
    `guarded`

try:
    `risk`
except {{IndexError KeyError ZeroDivisionError Stop}}:
    `guarded`
except Exception:
    {{pass pass raise}}
finally:
    `cleanup`

try:
    `guarded`
finally:
    `cleanup`

0.3:: try:
    `risk`
except:
    `guarded`

0.3:: try:
    `risk`
except Exception as $e:
    raise Stop(`int`) from {{$e None}}

match `int` % 4:
    case 0 | 3:
        `block`
    case $m if `bool, m int`:
        `block, m int`

match `{{list tuple}} T`:
    case {{[] [_] [_,_]}}:
        `block`
    case [$x, *$r]:
        `block, x T, r list T`

match `pair int T`:
    case ({{0 1 -1}}, $x):
        `block, x T`
    case ($i, _) as $p:
        `block, i int, p pair int T`

0.5:: match `str`:
    case "a" | "":
        `block`
    case _:
        `block`

2:: match `&{{number mixed flag}}`:
    case {{True 1 bool() float()}}:
        `block`
    case int($i):
        print($i)

2:: match `&maybe T`:
    case None:
        `block`
    case $x:
        `block, x T`

2:: match `&dict str T`:
    case {"a": $x}:
        `block, x T`

5:: match `Point`:
    case Point({{0 1}}, $y) | Point(y=$y, x=2):
        `block, y int`
    case ($x, _):
        `block, x int`

5:: match `Cell`:
    case Cell($x, column={{0 1 _}}):
        `block, x int`

5:: match `Colour`:
    case Colour.RED:
        `block`
    case Colour.GREEN | Colour.BLUE:
        `block`
"""

# The last line uses the function, and stays in `main` even if the definition goes to the top of the module.
FUNCTIONS = """
2:: def `+f proc T U`($x):
    `body U, x T`
    return `U, x T`
`+v U` = $f(`T`)

def `+f fn T U`($x):
    return `%U, x T`
`+v list U` = list(map($f, `list T`))

`+f fn T U` = lambda $x: `%U, x T`
`+v U` = $f(`T`)

2:: def `+f proc T U`($x, {{$y *,$y}}=`U`):
    `body U, x T, y U`
    return `U, x T, y U`
`+v list U` = [$f(`T`), $f($y=`U`, $x=`T`)]

4:: def `+f search T U`($n, $x):
    if $n <= 0:
        return `U, x T`
    `body U, x T`
    $r = $f($n - 1, `T, x T`)
    return `U, x T, r U`
`+v U` = $f(`small`, `T`)

2:: def `+f search T int`($n, $x):
    return `int, x T` if $n <= 0 else {{sum max}}($f($n - 1, `T, x T, i int`) for $i in range(2))
`+v int` = $f(`small`, `T`)

3:: def $f($n, $p):
    `body, p list T`
    for $x in `list T`[:2] if $n else []:
        $p.append($x)
        $f($n - 1, $p)
        $p.pop()
$f(`small` % 4, `list T`)

2:: def `+f search T U`($n, $x):
    return $g($n - 1, `T, x T`) if $n > 0 else `U, x T`
def $g($n, $y):
    `body U, y T`
    return $f($n - 1, `T, y T`)
`+v U` = $f(`small`, `T`)

2:: @{{cache lru_cache lru_cache(None) lru_cache(maxsize=2)}}
def `+f search C int`($n, $x):
    `body int, x C`
    return `int, x C` if $n < 2 else $f($n - 1, $x) {{+ * ^}} $f($n - 2, `C, x C`)
`+v int` = $f(`small`, `C`)

2:: def `+f walk T U`($n, $x):
    `body, x T`
    yield `U, x T`
    if $n > 0:
        yield from $f($n - 1, `T, x T`)
`+v list U` = list($f(`small`, `T`))

2:: def `+f walk T U`($n, $x):
    if $n <= 0:
        yield `U, x T`
        return
    for $i in range(2):
        for $y in $f($n - 2, `T, x T, i int`):
            yield `U, x T, y U`
`+v list U` = [$z for _, $z in zip(range(`small`), $f(`small`, `T`))]

def $f($x):
    def $g($y):
        nonlocal $x
        $x = `T, x T, y U`
        return $x
    return $g
`+v list T` = [$h(`U`) for $h in [$f(`T`), $f(`T`)] * 2]

def $f($g, $x):
    return $g($g($x))
`+v T` = $f(`fn T T`, `T`)
"""

# A module gets those that it names. Later ones may name earlier ones.
DEFINITIONS = {
    "math": "import math",
    "copy": "import copy",
    "heapq": "import heapq",
    "bisect": "import bisect",
    "np": "import numpy as np",
    **{name: f"from functools import {name}" for name in ("cache", "lru_cache")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque", "namedtuple")},
    **{name: f"from itertools import {name}" for name in ("chain", "combinations", "permutations", "product")},
    **{name: f"from dataclasses import {name}" for name in ("dataclass", "field")},
    "NamedTuple": "from typing import NamedTuple",
    "Enum": "from enum import Enum",
    "Stop": "class Stop(Exception): pass",
    "Box": """
class Box:
    def __init__(self, count, items=None):
        self.count, self.items = count, [] if items is None else items
    @property
    def double(self): return 2 * self.count
    @double.setter
    def double(self, value): self.count = value // 2
    def add(self, value):
        self.items.append(value)
        self.count += value
        return self.count
""",
    "Shape": """
class Shape:
    POWER = 2
    def __init__(self, side): self.side = side
    def size(self): return self.side**self.POWER
""",
    "Prism": """
class Prism(Shape):
    POWER = 1
    def __init__(self, side, height):
        super().__init__(side)
        self.height = height
    def size(self): return super().size() * self.height
""",
    # Equal ranks can differ, which shows which of them a container kept and whether a sort is stable.
    "Rank": """
class Rank:
    def __init__(self, value): self.value = value
    def __eq__(self, other): return isinstance(other, Rank) and self.value % 5 == other.value % 5
    def __hash__(self): return self.value % 5 // 2
    def __lt__(self, other): return self.value % 5 < other.value % 5
    def __repr__(self): return f"<{self.value}>"
""",
    "Node": """
class Node:
    def __init__(self, value, next=None): self.value, self.next = value, next
    def total(self): return self.value + (self.next.total() if self.next else 0)
""",
    "Item": """
@dataclass(order=True)
class Item:
    cost: int
    tags: list = field(default_factory=list)
""",
    "Cell": """
@dataclass(frozen=True, order=True)
class Cell:
    row: int
    column: int = 0
    def moved(self, step): return Cell(self.row + step, column=self.column - step)
""",
    "Point": ("Point = namedtuple('Point', 'x y')", "class Point(NamedTuple):\n    x: int\n    y: int = 0"),
    "Colour": "class Colour(Enum):\n    RED = 1\n    GREEN = 2\n    BLUE = 3",
}
