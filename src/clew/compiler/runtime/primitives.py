"""What the runtime is written in: single instructions, fields of memory, and calls of C."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def _marking(mark: str) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        vars(function).setdefault("marks", set()).add(mark)
        return function

    return decorate


def marks(function: object) -> set[str]:
    return getattr(function, "marks", set())


hot = _marking("hot")  # searches spend their time here, so it is worth the time that optimising takes
inline = _marking("inline")  # copied into each caller
cold = _marking("cold")  # rarely called, so the caller keeps its registers
pure = _marking("pure")  # changes no object that exists, though it may make new ones
removable = _marking("removable")  # a call whose result is not used needn't be made
apart = _marking("apart")  # never inlined, since it needs a frame of its own
contained = _marking("contained")  # lets no exception out
interpreted = _marking("interpreted")  # not compiled: it works out a constant when the runtime is imported


class _Machine:
    def __call__(self, *args: Any) -> int:
        raise NotImplementedError("only compiled code can use a primitive")

    __getitem__ = __call__

    def __setitem__(self, place: Any, value: int) -> None:
        self(place, value)


@dataclass(frozen=True)
class Field(_Machine):
    """`FIELD[p]` is the unsigned number at `p + offset`, and `FIELD[p, i]` the i-th one from there.

    Fields of different regions never overlap, which lets LLVM keep one in a register while another is written.
    """

    offset: int
    region: str | None = None
    bits: int = 64
    volatile: bool = False


@dataclass(frozen=True)
class Instruction(_Machine):
    """Lines of LLVM, divided by `;`. `{0}` is the first argument and `$1` the first line's value."""

    text: str
    declares: str = ""
    fold: Callable[..., int] | None = None  # the same in Python, for arguments that are constants
    has_effect: bool = False


def _test(text: str, declares: str = "") -> Instruction:
    return Instruction(f"{text}; zext i1 ${text.count(';') + 1} to i64", declares)


def _intrinsic(name: str, *args: str) -> Instruction:
    types = ", ".join(arg.split()[0] for arg in args)
    return Instruction(f"call i64 @llvm.{name}.i64({', '.join(args)})", f"i64 @llvm.{name}.i64({types})")


def _overflow(name: str) -> Instruction:
    function = f"{{{{i64, i1}}}} @llvm.{name}.with.overflow.i64"
    return _test(
        f"call {function}(i64 {{0}}, i64 {{1}}); extractvalue {{{{i64, i1}}}} $1, 1", function.format() + "(i64, i64)"
    )


def _on_floats(text: str, count: int = 2, declares: str = "", result: str = "bitcast double ${} to i64") -> Instruction:
    """A float travels as its bits. The arguments become `$1` and `$2`."""
    casts = "".join(f"bitcast i64 {{{index}}} to double; " for index in range(count))
    return Instruction(f"{casts}{text}; {result.format(count + 1)}", declares)


def _float_test(condition: str) -> Instruction:
    return _on_floats(f"fcmp {condition} double $1, $2", result="zext i1 ${} to i64")


def libm(name: str, count: int = 1) -> Instruction:
    """The C library's own function, as Python calls it: LLVM's rewrites of one could round differently."""
    args = ", ".join(f"double ${index + 1}" for index in range(count))
    declares = f"double @{name}({', '.join(['double'] * count)})" + ("" if "." in name else " nobuiltin memory(none)")
    return _on_floats(f"call double @{name}({args})", count, declares)


def c_function(name: str, count: int, result: str = "i64") -> Instruction:
    args = ", ".join(f"i64 {{{index}}}" for index in range(count))
    widen = {"i64": "", "i32": "; sext i32 $1 to i64", "double": "; bitcast double $1 to i64"}[result]
    return _effect(f"call {result} @{name}({args}){widen}", f"{result} @{name}({', '.join(['i64'] * count)})")


_FOLDS: dict[str, Callable[..., int]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "xor", "eq", "ne")},
    **{f"s{name}": getattr(operator, name) for name in ("lt", "le", "gt", "ge")},
    "and": operator.and_,
    "or": operator.or_,
    "shl": lambda word, count: word << (count & 63),
    "ashr": lambda word, count: word >> (count & 63),
    "ult": lambda left, right: left % 2**64 < right % 2**64,
}


def _effect(text: str, declares: str = "") -> Instruction:
    return Instruction(text, declares, has_effect=True)


def comparison(condition: str) -> Instruction:
    return replace(_test(f"icmp {condition} i64 {{0}}, {{1}}"), fold=_FOLDS[condition])


def arithmetic(name: str) -> Instruction:
    return Instruction(f"{name} i64 {{0}}, {{1}}", fold=_FOLDS.get(name))


WORD = Field(0)
HALF = Field(0, bits=32)
QUARTER = Field(0, bits=16)
BYTE = Field(0, bits=8)

add, subtract, multiply = arithmetic("add"), arithmetic("sub"), arithmetic("mul")
both, either, differ = arithmetic("and"), arithmetic("or"), arithmetic("xor")
shift_left, shift_right, unsigned_shift = arithmetic("shl"), arithmetic("ashr"), arithmetic("lshr")
lowest_set = _intrinsic("cttz", "i64 {0}", "i1 1")  # of a word that is not 0
unsigned_divide, unsigned_remainder = arithmetic("udiv"), arithmetic("urem")
increase = arithmetic("add nsw")  # for a count that can't overflow, which helps LLVM with loops
double, lowest_bit = Instruction("shl nsw i64 {0}, 1"), Instruction("and i64 {0}, 1")
same, unlike, less, below = comparison("eq"), comparison("ne"), comparison("slt"), comparison("ult")
add_overflows, subtract_overflows, multiply_overflows = _overflow("sadd"), _overflow("ssub"), _overflow("smul")
least, most = _intrinsic("smin", "i64 {0}", "i64 {1}"), _intrinsic("smax", "i64 {0}", "i64 {1}")
rotate_left = _intrinsic("fshl", "i64 {0}", "i64 {0}", "i64 {1}")
leading_zeros, trailing_zeros = _intrinsic("ctlz", "i64 {0}", "i1 0"), _intrinsic("cttz", "i64 {0}", "i1 0")
likely = _intrinsic("expect", "i64 {0}", "i64 1")  # of a bit; the other way gets the spills and the jumps
unlikely = _intrinsic("expect", "i64 {0}", "i64 0")
count_ones, swap_bytes = _intrinsic("ctpop", "i64 {0}"), _intrinsic("bswap", "i64 {0}")
select = Instruction("icmp ne i64 {0}, 0; select i1 $1, i64 {1}, i64 {2}")
multiply_high = Instruction(
    "zext i64 {0} to i128; zext i64 {1} to i128; mul i128 $1, $2; lshr i128 $3, 64; trunc i128 $4 to i64"
)

float_add, float_subtract = _on_floats("fadd double $1, $2"), _on_floats("fsub double $1, $2")
float_multiply, float_divide = _on_floats("fmul double $1, $2"), _on_floats("fdiv double $1, $2")
float_equal, float_less, float_at_most = _float_test("oeq"), _float_test("olt"), _float_test("ole")
float_floor, float_ceiling = libm("llvm.floor.f64"), libm("llvm.ceil.f64")
float_round, float_root = libm("llvm.rint.f64"), libm("llvm.sqrt.f64")
to_float = Instruction("sitofp i64 {0} to double; bitcast double $1 to i64")
unsigned_to_float = Instruction("uitofp i64 {0} to double; bitcast double $1 to i64")
truncate = Instruction("bitcast i64 {0} to double; fptosi double $1 to i64; freeze i64 $2")
widen_single = Instruction(
    "trunc i64 {0} to i32; bitcast i32 $1 to float; fpext float $2 to double; bitcast double $3 to i64"
)
narrow_to_single = Instruction(
    "bitcast i64 {0} to double; fptrunc double $1 to float; bitcast float $2 to i32; zext i32 $3 to i64"
)

move = _effect(
    "inttoptr i64 {0} to ptr; inttoptr i64 {1} to ptr; "
    "call void @llvm.memmove.p0.p0.i64(ptr $1, ptr $2, i64 {2}, i1 0)",
    "void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)",
)
clear = _effect(
    "inttoptr i64 {0} to ptr; call void @llvm.memset.p0.i64(ptr $1, i8 0, i64 {1}, i1 0)",
    "void @llvm.memset.p0.i64(ptr, i8, i64, i1)",
)
# Of a number that counts things in memory. LLVM then drops the tests for overflow in sums of such numbers.
assume_modest = _effect(
    f"add i64 {{0}}, {2**57}; icmp ult i64 $1, {2**58}; call void @llvm.assume(i1 $2)", "void @llvm.assume(i1)"
)
stack_pointer = Instruction("call ptr @llvm.stacksave.p0(); ptrtoint ptr $1 to i64", "ptr @llvm.stacksave.p0()")
set_stack_pointer = _effect(
    "inttoptr i64 {0} to ptr; call void @llvm.stackrestore.p0(ptr $1)", "void @llvm.stackrestore.p0(ptr)"
)
# A frame of unknown size is addressed from its base, so it can still be reached while the stack pointer is elsewhere.
anchor_frame = _effect("and i64 {0}, 16; add i64 $1, 16; alloca i8, i64 $2, align 16; store volatile i8 0, ptr $3")
spill_registers = _effect("call void @llvm.eh.unwind.init()", "void @llvm.eh.unwind.init()")


def throw() -> NoReturn:
    """Raise the exception that is in `state.error`."""
    raise NotImplementedError("only compiled code can use a primitive")


call_program = _Machine()  # call_program(address, a, b, c) calls a function of the running program
hosted_object = _Machine()  # hosted_object(x) is the address of x, which must be among `hosted.OBJECTS`
