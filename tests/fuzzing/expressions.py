"""The templates of expressions, by the type of their value. `templates` explains the notation.

Counts, shifts and powers are `small` or `shift`, so that no single operation can take long. A set is iterated over
only where the order can't show.
"""

# The whole, what follows it ($0 is the whole again), the part, and whether the part can be assigned to.
PARTS = [
    ("list T", "[`index`]", "T", True),
    ("list list T", "[`index`][`index`]", "T", True),
    ("deque T", "[`index`]", "T", True),
    ("tuple T", "[`index`]", "T", False),
    ("pair T U", "[0]", "T", False),
    ("pair T U", "[{{1 -1}}]", "U", False),
    ("triple T T T", "[`index`]", "T", False),
    ("dict K T", "[`K`]", "T", True),
    ("dict K T", "[next(iter($0))]", "T", True),
    ("Counter K", "[`K`]", "int", True),
    ("array D", "[`index`]", "scalar D", True),
    ("grid D", "[`index`, `index`]", "scalar D", True),
    ("grid D", "[`index`][`index`]", "scalar D", True),
    ("Box", ".{{count double}}", "int", True),
    ("Box", ".items", "list int", True),
    ("Shape", ".side", "int", True),
    ("Rank", ".value", "int", False),
    ("Node", ".value", "int", True),
    ("Item", ".cost", "int", True),
    ("Item", ".tags", "list str", True),
    ("Cell", ".{{row column}}", "int", False),
    ("Point", ".{{x y}}", "int", False),
    ("Colour", ".value", "int", False),
    ("Colour", ".name", "str", False),
]

LITERALS = {
    "small": "3:: {{0 1 2 2 3 3 4 5}}\n`&int` % {{2 3 5}}",
    "index": "5:: {{0 0 0 1 -1 -1 2 -2}}\n`&int` % 2",
    "bound": "4:: {{0 1 2 3 -1 -2 -3 7 -9 None}}\n`&int`",
    "shift": "3:: {{0 1 2 3 7 31 32 61 62 63 64 65 127 128 200}}\n`&int` % {{8 70 260}}",
    "divisor": "{{2 3 7 10 -3 -1 256 1000000007 2**61-1 2**64}}\n`int` or 1\n0.3:: `int`",
    "bool": "0.5:: {{True False}}\n2:: `&int` {{< > == !=}} `int`\n`&int` % 2 == 0\n0.5:: `&O` < `O`",
    "number": "`int`\n`float`",
    "flag": "`int`\n`bool`\n{{0 1}}",
    "mixed": "`number`\n2:: {{0 1 2 0.0 -0.0 1.0 2.0 True False}}",
    "maybe T": "None\n2:: `T`",
    "list T": "0.5:: []\n3:: [`*T`]\n2:: [`T`, `T`, `*T`]",
    "tuple T": "0.5:: ()\n3:: (`*T`,)",
    "pair T U": "`T`, `U`",
    "triple T T T": "`T`, `T`, `T`",
    "set K": "set()\n4:: {`*K`}",
    "frozenset K": "frozenset()\n4:: frozenset([`*K`])",
    "dict K T": "{}\n4:: {`*entry K T`}",
    "entry K T": "`K`: `T`",
    "range": "3:: range(`small`)\nrange(`index`, `small` + 2)\nrange(`small`, {{-4 0 9}}, {{-2 -1 2 3}})",
    "deque T": "deque()\n4:: deque([`*T`])\ndeque([`*T`], maxlen=3)",
    "Counter K": "Counter()\n3:: Counter([`*K`])",
    "tally K": "defaultdict(int)\ndefaultdict(int, {`*entry K int`})",
    "groups K": "defaultdict(list)\ndefaultdict(list, {`K`: `list int`})",
    "array D": "np.array([{{0 1 100}}, {{2 127}}, {{3 64}}, 0], np.DTYPE)\n(np.arange(5) * 37 - 50).astype(np.DTYPE)",
    "grid D": "(np.arange(9) * {{1 -15}}).astype(np.DTYPE).reshape(3, 3){{.T .copy()}}\nnp.ones((3, 4), np.DTYPE)",
    "scalar D": "`&scalar D`",
    "iter T": "4:: `&list T`\n4:: `&tuple T`\n2:: `&deque T`\n`list T`",
    "iter int": "2:: `range`",
    "iter str": "2:: `str`",
    "iter K": "4 view:: `&dict K T`\n3:: list(`&dict K T`)",
    "iter S": "4:: sorted(`&set S`)\n4:: sorted(`&frozenset S`)",
    "fn T U": "lambda $x: `U, x T`",
    "Box": "Box(`int`)\nBox(`int`, `list int`)\nBox(items=`list int`, count=`int`)",
    "Shape": "Shape(`int`)\nPrism(`int`, `int`)",
    "Rank": "Rank(`int`)",
    "Node": "Node(`int`)\nNode(`int`, `Node`)",
    "Item": "Item(`int`)\nItem(`int`, `list str`)\nItem(tags=`list str`, cost=`int`)",
    "Cell": "Cell(`int`, `int`)\nCell(`int`)",
    "Point": "3:: Point(`int`, `int`)\nPoint(y=`int`, x=`int`)",
    "Colour": "Colour.{{RED GREEN BLUE}}",
}

OPERATIONS = {
    "T": """
        `T` if `bool` else `T`
        0.4:: `&T` {{or and}} `T`
        `&list T`[`int` % len($1)]
        0.3:: `list T`[`index`]
        5:: `&dict K T`.get(`K`, `T`)
        0.3:: next(($x for $x in `iter T` if `bool, x T`), `T`)
        0.3:: {{min max}}(`iter T`, key=lambda $x: `O, x T`, default=`T`)
        0.1:: (lambda $x: `T, x U`)(`U`)
        0.2:: copy.{{copy deepcopy}}(`&T`)
        2:: `T` if `@maybe T` is None else $2
        4:: `@fn U T`(`U`)
        4 effect:: `@proc U T`(`U`)
        3 effect:: `@search U T`(`small`, `U`)
        4 effect:: next(`@cursor T`, `T`)
        0.7 effect:: `&list T`.pop({{0 -1}})
        0.7 effect:: `&list T`.pop()
        effect:: `&dict K T`.{{pop setdefault}}(`K`, `T`)
        2 effect:: `&deque T`.{{pop popleft}}()
    """,
    "O": """
        0.7:: {{min max}}(`O`, `*O`)
        0.4:: {{min max}}(`iter O`)
        0.3 effect:: heapq.{{heappushpop heapreplace}}(`&list O`, `O`)
        0.3 effect:: heapq.heappop(`&list O`)
    """,
    "S": "{{min max}}(`&set S`, default=`S`)",
    "small": "len(`&list T`) % 5\n`int` % {{3 4 6}}\n4:: {{1 2 3 4}}",
    "int": """
        14:: `int` {{+ - *}} `int`
        5:: `int` {{& | ^}} `int`
        5:: `int` {{// %}} `divisor`
        4:: `int` {{<< >>}} `shift`
        2:: `int` ** `small`
        2:: {{- ~ + abs}}(`int`)
        `@int` & -$1
        (`int` * {{31 6364136223846793005}} + `int`) & {{0xFFFFFFFF 2**64-1 2**128-1}}
        `int` {{+ - * &}} `{{bool flag}}`
        `bool` + `bool`
        `int`.{{bit_length bit_count}}()
        0.5:: pow(`int`, abs(`int`), `divisor`)
        0.5:: round(`int`, -`small`)
        {{int round math.floor math.ceil math.trunc}}(`{{float number}}`)
        0.5:: int(`{{bool str}}`)
        0.5:: int({{str bin hex}}(`int`), 0)
        math.{{gcd lcm}}(`int`, `int`)
        0.5:: math.isqrt(abs(`int`))
        0.5:: math.{{comb perm}}(`small` * 15, `small` * 4)
        0.3:: math.factorial(`small` * 6)
        0.3:: math.prod(`iter int`)
        2:: sum(`{{int bool}}, x T` for $x in `iter T`)
        sum(`iter int`)
        sum(`&{{set frozenset}} int`)
        3:: len(`&list T`)
        6:: len(`&{{tuple set frozenset deque Counter tally groups}} T`)
        len(`&dict K T`)
        len(`{{str range}}`)
        0.5:: ord(`str`[`index`])
        `str`.{{find rfind count}}(`str`)
        `&{{list tuple deque}} E`.count(`E`)
        0.5:: `&{{list tuple}} O`.index(`O`)
        0.5:: `range`[`index`]
        bisect.{{bisect_left bisect_right bisect}}(sorted(`list O`), `O`)
        3:: `&Counter K`.total()
        6 effect:: `&tally K`[`K`]
        8:: int(`scalar D`)
        3:: len(`@{{array grid}} D`)
        2:: `@{{array grid}} D`.shape[-1]
        8 effect:: `Box`.add(`int`)
        9:: `Shape`.size()
        9:: `Node`.total()
    """,
    "float": """
        10:: `float` {{+ - * /}} `float`
        3:: `float` {{+ - * / // %}} `int`
        2:: `int` {{+ - * /}} `float`
        2:: `float` {{// %}} `float`
        3:: `int` / `divisor`
        `float` ** `index`
        abs(`float`) ** `float`
        0.5:: `divisor` ** -(`small` + 1)
        2:: {{- + abs}}(`float`)
        2:: float(`{{int number bool}}`)
        0.5:: float({{str repr}}(`number`))
        round(`float`, `index`)
        {{min max}}(`float`, `float`)
        sum(`iter float`, 0.0)
        0.3:: math.fsum(`iter float`)
        2:: math.{{sqrt log log2 log10}}(abs(`number`))
        math.{{exp sin cos tan atan fabs}}(`number`)
        math.{{hypot atan2 fmod pow}}(`float`, `number`)
        0.3:: math.copysign(`float`, `int` * 0.0)
        0.3:: math.{{pi e}}
        6:: float(`scalar D` {{+ * /}} `scalar D`)
    """,
    "number": """
        6:: `number` {{+ - * // %}} `number`
        2:: {{- abs}}(`number`)
        3:: {{min max}}(`number`, `int`)
        2:: `{{int float}}`
        `divisor` ** `index`
        sum(`iter number`)
    """,
    "flag": "`flag` {{& | ^}} `flag`\n`bool` {{and or}} `int`",
    "mixed": "`mixed` {{+ - *}} `mixed`\n`{{flag number}}`",
    "bool": """
        8:: `int` {{< <= > >= == !=}} `int`
        3:: `N` {{< <= > >= == !=}} `{{int float number}}`
        4:: `O` {{< >}} `O`
        2:: `O` {{<= >=}} `O`
        4:: `E` {{== !=}} `E`
        2:: `int` {{< <=}} `int` {{< <= !=}} `int`
        4:: `bool` {{and or}} `bool`
        `bool` {{& | ^ ==}} `bool`
        3:: {{not bool}}(`T`)
        3:: `E` in `{{list tuple}} E`
        2:: `E` not in `&{{list tuple deque}} E`
        8:: `K` in `&set K`
        6:: `K` in `&{{frozenset Counter tally groups}} K`
        2:: `K` not in `{{set frozenset}} K`
        8:: `K` in `&dict K T`
        3:: `E` in `&dict K E`.values()
        `str` in `str`
        `int` in `range`
        3:: `&set K` {{<= < >= > ==}} `{{set frozenset}} K`
        2:: `&set K`.{{issubset issuperset isdisjoint}}(`{{set list}} K`)
        4:: `&maybe T` is None
        2:: `&maybe T` is not None
        `&list T` is `&list T`
        3:: {{any all}}(`bool, x T` for $x in `iter T`)
        0.5:: {{any all}}(`list T`)
        isinstance(`T`, {{int float bool str tuple list (int,float) (set,dict)}})
        2:: isinstance(`&{{number mixed flag}}`, {{int float bool}})
        `str`.{{isdigit isalpha isalnum isspace isupper islower}}()
        `str`.{{startswith endswith}}(`str`)
        0.5:: math.{{isinf isnan isfinite}}(`float`)
        0.3:: math.isclose(`float`, `float`)
        6:: isinstance(`Shape`, Prism)
        6:: `Colour` is `Colour`
        6:: `Node`.next is None
        9:: bool(`scalar D` {{< == >=}} `{{int float}}`)
    """,
    "str": """
        5:: `str` + `str`
        `str` * `small`
        2:: `str`[`index`]
        3:: `str`[`bound`:`bound`]
        `str`[`bound`:`bound`:{{-1 2 -2}}]
        3:: `str`.{{upper lower strip lstrip rstrip title capitalize swapcase}}()
        `str`.{{strip lstrip rstrip removeprefix removesuffix}}(`str`)
        `str`.replace(`str`, `str`)
        `str`.{{ljust rjust center zfill}}(`small` * 3)
        2:: `str`.join(`iter str`)
        2:: {{'' ','}}.join(map(str, `iter P`))
        3:: {{str repr}}(`P`)
        {{bin hex oct}}(`int`)
        chr(`int` % {{128 256 1000}})
        3:: f"{`@P`}-{`@Q`!r}"
        2:: f"<{`@int`:{{d 5 <4 ^7 03d +d , x 08b}}}>"
        2:: f"{`@{{float number}}`:{{.2f 8.3f .0f g e .1%}}}"
        f"{`@str`:{{>6 <3 *^9 .2}}}|{len($1) + 1}"
        0.5:: f"{`@int`:>{$1 % 7}}"
    """,
    "maybe T": "3:: `&dict K T`.get(`K`)\n2:: `T` if `bool` else None\n`T` or None\nnext(iter(`iter T`), None)",
    "list T": """
        3:: [`*T`]
        3:: `list T` + `list T`
        2:: [`T`] * `small`
        0.5:: `small` * `list T`
        3:: `list T`[`bound`:`bound`]
        `list T`[`bound`:`bound`:{{-1 2 -2 3}}]
        `&list T`{{.copy() [:] [::-1]}}
        [*`iter T`, `T`]
        4:: list(`iter T`)
        4:: [`T, x U` for $x in `iter U`]
        2:: [`T, x U` for $x in `iter U` if `bool, x U`]
        [`T, x U, y int` for $x in `iter U` for $y in range(`small, x U`)]
        2:: [`T, k K, v U` for $k, $v in list(`&dict K U`.items())]
        sorted(`iter T`, key=lambda $x: `O, x T`, reverse=`bool`)
        sum(`&list list T`, [])
    """,
    "list O": "3:: sorted(`iter O`)\nsorted(`iter O`, reverse=True)\nheapq.{{nsmallest nlargest}}(`small`, `list O`)",
    "list int": "8 effect:: `&groups K`[`K`]",
    "list str": "3:: `str`.split()\n3:: `str`.{{split rsplit}}({{',' 'a' 'ab'}}, {{-1 1}})\n`str`.splitlines()",
    "list list T": "4:: [[`T`] * `small` for _ in range(`small`)]\n2:: [list($r) for $r in zip(*`&list list T`)]",
    "list pair K int": "9:: `&Counter K`.most_common({{None 1 2}})",
    "tuple T": """
        3:: tuple(`iter T`)
        3:: `tuple T` + (`T`,)
        `tuple T` + `tuple T`
        `tuple T` * `small`
        2:: `tuple T`[`bound`:`bound`:{{None None -1 2}}]
        (`T`, *`iter T`)
        2:: tuple(`T, x U` for $x in `iter U`)
    """,
    "pair T U": "8:: `T`, `U`\n`pair U T`[::-1]",
    "pair K T": "effect:: `&dict K T`.popitem()",
    "pair int int": "2:: divmod(`int`, `divisor`)\n4:: tuple(`Point`)",
    "triple T T T": "6:: `T`, `T`, `T`\n*`pair T T`, `T`\n`pair T T` + (`T`,)",
    "set K": """
        5:: `set K` {{| & - ^}} `{{set set frozenset}} K`
        2:: `set K`.{{union intersection difference symmetric_difference}}(`list K`)
        2:: set(`iter K`)
        set(`frozenset K`)
        2:: {`K, x T` for $x in `iter T`}
        {*`set K`, `K`}
        `&set K`.copy()
        `&dict K T`.keys() {{& - |}} `set K`
    """,
    "frozenset K": "4:: `frozenset K` {{| & - ^}} `{{set frozenset}} K`\n2:: frozenset(`{{iter set}} K`)",
    "dict K T": """
        3:: {`K, x U`: `T, x U` for $x in `iter U`}
        2:: dict(zip(`iter K`, `iter T`))
        dict.fromkeys(`iter K`, `T`)
        2:: `dict K T` | `dict K T`
        {**`dict K T`, `K`: `T`}
        `&dict K T`.copy()
        dict(`dict K T`)
    """,
    "dict K int": "6:: dict(`&{{Counter tally}} K`)",
    "range": "range(`@int`, $1 + `small`)\nrange(len(`&list T`))\n`range`[`bound`:`bound`:{{None -1 2}}]",
    "deque T": "2:: deque(`iter T`)\n`&deque T`.copy()",
    "Counter K": "2:: Counter(`iter K`)\n2:: `Counter K` {{+ - | &}} `Counter K`",
    "scalar D": """
        3:: `scalar D` {{+ - * // %}} `scalar D`
        2:: `scalar D` {{+ - * & >>}} `small`
        {{- abs}}(`scalar D`)
    """,
    "iter T": """
        `list T`
        `tuple T`
        reversed(`{{list tuple}} T`)
        `T, x U` for $x in `iter U`
        $x for $x in `iter T` if `bool, x T`
        map(`fn U T`, `iter U`)
        0.5:: filter(`fn T bool`, `iter T`)
        0.2:: filter(None, `iter T`)
        0.5:: chain(`iter T`, `iter T`)
        chain.from_iterable(`&list list T`)
        3 view:: `&dict K T`.values()
        6 effect:: `@walk U T`(`small`, `U`)
    """,
    "iter K": "view:: `&dict K T`.keys()\n3 view:: `&{{Counter tally groups}} K`\n0.5 view:: reversed(`&dict K T`)",
    "iter int": "3:: `range`\nreversed(`range`)\nmap({{abs int}}, `iter int`)\nmap(len, `iter str`)",
    "iter pair T U": "5:: zip(`iter T`, `iter U`)\n3:: product(`list T`[:4], `tuple U`[:3])",
    "iter pair int T": "5:: enumerate(`iter T`)\n2:: enumerate(`iter T`, `int`)",
    "iter pair K T": "9 view:: `&dict K T`.items()\n3:: list(`&dict K T`.items())",
    "iter pair T T": "3:: {{permutations combinations}}(`list T`[:4], 2)",
    "iter tuple T": """
        3:: {{permutations combinations}}(`list T`[:4], `small`)
        permutations(`list T`[:3])
        2:: product(`list T`[:2], repeat=`small` % 4)
    """,
    "Cell": "3:: `Cell`.moved(`int`)",
    "Point": "2:: `Point`._replace({{x y}}=`int`)\nPoint(*`pair int int`)",
    "Node": "2:: `Node`.next or `Node`",
    "Colour": "2:: Colour(`int` % 3 + 1)\nColour[`Colour`.name]\nlist(Colour)[`index`]",
}
