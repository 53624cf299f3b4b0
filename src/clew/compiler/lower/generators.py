"""A generator is a record with its state and variables, and a function that runs it as far as its next `yield`."""

from typing import NamedTuple

from clew.compiler import shapes
from clew.compiler.ir import Block, Constant
from clew.compiler.lower.builder import CLOSURE, DEPTH, Builder, Value
from clew.compiler.runtime import errors, python, values

FRAME, STATE = "$frame", "<state>"
FINISHED, RUNNING = -1, -2  # the other states are 0 before the first step, and then the number of a pause
CATCHES, LAZY, GUARDED_YIELD = "an exception may be caught", "Python steps a generator", "a try surrounds a yield"


class Pause(NamedTuple):
    number: int
    resumption: Block


def _frame(b: Builder) -> Value:
    assert b.procedure.frame
    return b.only(b.procedure.frame, FRAME)


def _set_state(b: Builder, number: int) -> None:
    b.set_word(_frame(b), STATE, number << 1)


def dispatch(b: Builder, pauses: list[Pause]) -> None:
    procedure, frame = b.procedure, _frame(b)
    procedure.lowered.parameters = (DEPTH, FRAME)
    start, finished, running = Block(), Block(), Block()
    states = (0, FINISHED << 1, *(pause.number << 1 for pause in pauses))
    b.do(
        "switch",
        b.get_word(frame, STATE),
        detail=states,
        exits=(start, finished, *(pause.resumption for pause in pauses), running),
    )
    b.block = finished
    b.set_word(frame, "<result>", values.NONE)
    b.do("return", values.DONE)
    b.block = running
    if procedure.is_library:  # unlike a generator, the iterator that it stands for goes on after an exception
        b.run(python.abandon, Constant("an iterator was used again after an exception had passed through it"))
    else:
        b.run(errors.already_running)
    b.do("unreachable")
    b.block = start
    _restore(b, list(procedure.parameters))
    b.do("jump", exits=(procedure.body,))


def _restore(b: Builder, names: list[str]) -> None:
    frame = _frame(b)
    _set_state(b, RUNNING)
    if b.procedure.closure and b.procedure.code.code.co_freevars:
        b.copy(CLOSURE, b.get_word(frame, "<closure>"))
    for name in names:
        b.copy(name, b.get_word(frame, name))
        if b.read(b.program.flag(LAZY)):  # what a generator has let go of, Python may change as it likes
            b.set_word(frame, name, values.UNBOUND)


def pause(b: Builder, item: Value, number: int, live: list[str], is_guarded: bool) -> Pause:
    b.program.widen(b.procedure.items, item.type)
    if is_guarded:
        b.program.widen(b.program.flag(GUARDED_YIELD), shapes.NONE)
    for name in live:
        b.set_word(_frame(b), name, name)
    _set_state(b, number)
    b.do("return", item.word)
    resumption = b.block = b.new_block()
    _restore(b, live)
    return Pause(number, resumption)


def finish(b: Builder, result: Value) -> None:
    b.flow(result.type, _frame(b), "<result>")
    b.set_word(_frame(b), "<result>", result.word)
    _set_state(b, FINISHED)
    b.do("return", values.DONE)


def guard(b: Builder) -> Block | None:
    """An exception ends a generator, and StopIteration leaves it as RuntimeError. Most programs can't tell."""
    if not (b.procedure.frame and b.read(b.program.flag(CATCHES))):
        return None
    before, lines, handler = b.block, b.lines, Block()
    b.block, b.lines = handler, ()
    if b.procedure.is_library:  # it stands for an iterator, which a StopIteration simply ends
        stopped, raising = Block(), Block()
        b.do("branch", b.run(errors.is_stop), exits=(stopped, raising))
        b.block = stopped
        finish(b, b.none)
        b.block = raising
    else:
        _set_state(b, FINISHED)
    b.run(errors.leave_generator)
    b.do("unreachable")
    b.block, b.lines = before, lines
    return handler


def resume(b: Builder, generator: Value, done: Block) -> Value:
    procedure, got = generator.shape.value, b.new_block()
    b.program.bring_up_to_date(procedure)
    item = b.call_procedure(procedure, generator.word)
    b.block.ops[-1].exits, b.block = (got, done), got
    return b.value(item, b.read(procedure.items))
