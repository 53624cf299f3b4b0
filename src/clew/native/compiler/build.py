"""From a survey to an object file with one entry point."""

import linecache
import re
import warnings
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from clew.errors import CompileError
from clew.native import machine
from clew.native.cache import Entry
from clew.native.compiler import refusals
from clew.native.compiler.arrays import Indexing
from clew.native.compiler.patches import patched_numba
from clew.native.compiler.state import WORD, StateType
from clew.native.compiler.translate import Translator
from clew.native.layout import ENTRY, Layout, Scalar
from clew.native.survey import State, Survey

ADDRESS = "numba.dynamic.globals"  # how Numba names a variable that holds an address in this process


def load_runtime() -> None:
    """Make Numba's helper functions known to the linker."""
    cpu_target.target_context.refresh()
    rtsys.initialize(cpu_target.target_context)


def build(survey: Survey, bounds_check: bool) -> Entry:
    with global_compiler_lock, warnings.catch_warnings(), patched_numba():
        warnings.simplefilter("ignore")
        load_runtime()
        try:
            compiled, states = _compile(survey, bounds_check)
            module, externals = _link(compiled, states)
        except refusals.Refusal as refusal:
            raise CompileError(_explain(refusal)) from None
    notes = {
        "assigned": [state.assigned for state in states],
        "needs_runtime": bool(externals),
        # A large constant array is built in by its address in this process.
        "portable": not any(variable.name.startswith(ADDRESS) for variable in module.global_variables),
    }
    return Entry(machine.emit(module), notes)


def _explain(refusal: refusals.Refusal) -> str:
    source = linecache.getline(refusal.filename, refusal.line).strip()
    quoted = f"\n    {source}" if source else ""
    return f"{refusal.filename}, line {refusal.line}: {refusal.cause}.{quoted}\nTo make it fast, {refusal.fix}."


def _compile(survey: Survey, bounds_check: bool) -> tuple[Any, list[StateType]]:
    """Compile, and again for as long as a scalar turns out to need a wider type."""
    fields = [state.fields() for state in survey.states]
    while True:
        translate = Translator(survey, bounds_check)
        states = [
            StateType(state, Layout(its_fields), _indexing(state, bounds_check), translate)
            for state, its_fields in zip(survey.states, fields, strict=True)
        ]
        entry = translate(survey.entry)
        try:
            entry.compile(tuple(states))
        except Exception as error:
            lasting = (failure for failure in translate.failures if not failure[0].overloads)
            function, cause = next(lasting, (entry, error))
            raise refusals.from_numba(cause, function.py_func.__code__) from None
        needed = [
            its_fields | {name: Scalar(dtype) for name, dtype in state.assigned.items()}
            for state, its_fields in zip(states, fields, strict=True)
        ]
        if needed == fields:
            return entry.overloads[tuple(states)], states
        fields = needed


def _indexing(state: State, bounds_check: bool) -> Indexing:
    return Indexing.TRUSTED if state.trusted else Indexing.CHECKED if bounds_check else Indexing.UNCHECKED


def _link(compiled: Any, states: list[StateType]) -> tuple[Any, list[str]]:
    """The optimised program, and the functions that it needs from outside."""
    source = compiled.library.get_llvm_str()
    # Inlined, the reference counting of an array with no owner folds away.
    source = re.sub(r"(?m)^(attributes #\d+ = \{.*)\bnoinline\b", r"\1 nounwind", source)
    # Numba would patch these addresses of mutually recursive functions after loading.
    source = re.sub(r'(?m)^(@"?\.numba\.unresolved\$(\w+)"?) = .*$', r"\1 = internal constant ptr @\2", source)
    # What formats an exception's message is never called here.
    functions = [
        definition
        for definition in source.split("\ndefine ")
        if "@__excinfo_unwrap" not in definition.partition("\n")[0]
    ]
    if any("load ptr, ptr @_ZN08NumbaEnv" in function for function in functions):
        raise _whole_program("it uses a feature that calls back into Python")
    try:
        module = machine.parse(source)
    except RuntimeError:
        raise _whole_program("a recursive call changes the types of its arguments") from None
    module.link_in(machine.parse(str(_entry_point(compiled, states))))
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and not symbol.name.startswith((ENTRY, ADDRESS)):
            symbol.linkage = "internal"
    machine.optimise(module)
    symbols = [declared.name for declared in (*module.functions, *module.global_variables) if declared.is_declaration]
    externals = [name for name in symbols if not name.startswith("llvm.")]
    for name in externals:
        if not llvm.address_of_symbol(name):  # LLVM would abort the process
            raise _whole_program(f"it needs {name}, which this process lacks")
    return module, externals


def _whole_program(cause: str) -> CompileError:
    return CompileError(f"{cause}.\nTo make it fast, write it with loops, arithmetic and indexing.")


def _entry_point(compiled: Any, states: list[StateType]) -> Any:
    """`entry(blocks, failure)`: the function's result, or -1 with `failure` set.

    It works on local copies of the blocks. No store to an array can alias those, so their words stay in registers.
    """
    context = compiled.target_context
    module = ir.Module()
    pointer = WORD.as_pointer()
    entry = ir.Function(module, ir.FunctionType(WORD, [pointer.as_pointer()] * 2), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    blocks = [builder.load(builder.gep(entry.args[0], [WORD(i)])) for i in range(len(states))]
    copies = [builder.bitcast(builder.alloca(ir.ArrayType(WORD, copied.layout.words)), pointer) for copied in states]

    def copy_word(source: Any, target: Any, offset: int) -> None:
        builder.store(builder.load(builder.gep(source, [WORD(offset)])), builder.gep(target, [WORD(offset)]))

    for state, block, copy in zip(states, blocks, copies, strict=True):
        for offset in range(state.layout.words):
            copy_word(block, copy, offset)
    function = context.declare_function(module, compiled.fndesc)
    status, result = context.call_conv.call_function(builder, function, compiled.signature.return_type, states, copies)
    with builder.if_then(status.is_error, likely=False):
        builder.store(builder.bitcast(status.excinfoptr, pointer), entry.args[1])
    for state, block, copy in zip(states, blocks, copies, strict=True):
        for name in state.assigned:
            copy_word(copy, block, state.layout.offsets[name])
    builder.ret(builder.select(status.is_error, WORD(-1), result))
    return module
