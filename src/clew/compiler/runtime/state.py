"""The words that compiled code shares with the interpreter. Each heap has its own, so threads share nothing."""

from clew.compiler.runtime.primitives import Field

ALARM = -1  # as the stack limit, which no stack pointer is above


class State:
    """The first words of a heap's memory. Every compiled function gets their address as a hidden argument."""

    # The running call
    stack_limit: int  # the clock sets it to ALARM, so one test finds both a full stack and a reason to look up
    fuel: int  # how many more nodes are allowed
    deepest: int
    depth_limit: int
    program: int  # its description; see `bridge`
    roots: int  # a record of its arguments, globals and constants
    session: int  # what it shares with Python; see `bridge`
    error: int  # the exception on its way
    handling: int  # the exception whose handler is running
    abandoned: int  # no handler may catch the error
    effects: int  # something has happened that can't be taken back
    outcome: int
    running: int  # nanoseconds, without the copying
    watch: int  # a Python function to call at each alarm
    oddity: int  # one more than the number of the latest, or 0; see `Builder.note_oddity`
    widest: int  # the most limbs that an int has had
    is_logging: int  # changes go on the trail
    young: int  # a chain of the objects that this `choose` has made
    copied: int  # the bytes of lists and arrays that it has saved whole
    trail: int  # see `trail`
    trail_top: int
    trail_end: int
    held: int  # see `holding`
    thread: int  # Python's state for this thread while the GIL is let go, else 0
    host_stack: int  # where the interpreter's frames end
    own_stack: int  # where ours do, while the interpreter runs

    # The heap
    base: int
    page_count: int
    usable_pages: int  # a few are held back, to raise MemoryError with
    top: int  # no page from here on has ever been used
    first_free: int
    pages: int
    marks: int
    gray: int  # a stack of marked cells whose words are yet to be followed
    gray_count: int
    allocated: int  # bytes, since the last collection
    threshold: int
    live: int
    pins: int  # words that Python keeps alive between calls
    pin_count: int
    entries: int  # how often Python has called in
    stack_top: int
    stack_floor: int
    hosted: int

    address: int  # of these words: it is the hidden argument itself


state = State()
FIELDS = {name: Field(8 * index, f"state {name}", volatile=True) for index, name in enumerate(State.__annotations__)}
# It is constant while the program runs, so LLVM may keep it in a register.
FIELDS["roots"] = Field(FIELDS["roots"].offset, "state roots")
_OF_KERNELS = ("is_logging", "young", "copied", "trail", "trail_top", "trail_end", "held")
FIELDS |= {name: Field(FIELDS[name].offset, f"state {name}") for name in _OF_KERNELS}
CALL_WORDS = FIELDS["base"].offset // 8

ZEROS = 512  # offsets from the state's address
SCRATCH = 576  # a small int or short string is put here to be read like a large one
SIZE_CLASSES = 1024
STATE_BYTES = 4096
