"""The records through which Python describes a program to the runtime, and what the two say to each other."""

from clew.compiler.runtime.primitives import Field
from clew.compiler.runtime.values import field

# A program's description, which `clew.compiler.linking` lays out.
SHAPES, ROOTS_SLOT, MAIN, RESUME, HOOK, ERROR_CLASSES = (Field(8 * index) for index in range(6))
SOLE_COUNT, WATCH_COUNT, WATCHES = (Field(8 * index) for index in range(6, 9))  # of a kernel; see `stepping`

# A shape's description. CLASS is the object itself for a singleton. The three functions are Python's:
# READ gives an object's parts as a tuple, MAKE makes an object, and FILL gives it new parts.
SHAPE_WORDS = 8
HEADER, CLASS, TRAITS, READ, MAKE, FILL, SLOT_COUNT, SLOTS = (Field(8 * index) for index in range(SHAPE_WORDS))
HASHABLE = 1
OWN_EQUALITY = 2  # a kind of dict that compares in its own way
FROZEN = 4  # MAKE takes the parts
BY_POSITION = 8  # each part has a slot of its own
SHOWN_AS_IS = 16  # its text doesn't depend on its parts
RESIDENT = 32  # a memo table that stays on the heap between calls; READ finds it, and MAKE gives its parts
ENDS_ITERATION = 64  # it is a StopIteration
MEMOISED = 128  # a cached function, which is the same as any other object with its second part
WRITTEN_THROUGH = 256  # a resident table whose new entries go to Python. Its EXTRA counts those that have gone.
OPTIONAL = 512  # a table of that kind whose function has no effects, so that Python gets only its first entries
SOLE = 1024  # only one object may have this shape
WATCHED = 2048  # all its attributes are copied at each step of a kernel, and at no other time
RANKED_BY_FIELDS = 4096  # an instance that never changes; see `set_order`
MOST_OPTIONAL = 10_000

# A slot's description: a bit for each kind of number or string that it takes, and its shapes.
SCALARS, CHOICE_COUNT, CHOICES = Field(0), Field(8), Field(16)
BEYOND_A_WORD = 1 << 30  # among the scalars

# A session lasts for a call, for the life of the generator that the call returns, or for all the steps of a kernel.
# KEEP is a Python list. For the i-th value in MIRRORS, it has the object at 2i, and its parts as last seen at 2i + 1.
KEEP, MIRRORS, BY_OBJECT, BY_VALUE, UNHASHED, COPIES, ROOTS, GENERATOR, EFFORT, RECENT, CONVERSIONS, IS_MERGING = (
    field(index, None) for index in range(12)
)
SESSION_FIELDS = 20
SHADOWS, LIVE_MIRRORS, HELD, CODES, TRAIL, TRAIL_TOP, TRAIL_END, HAS_RUN = (
    field(index, None) for index in range(12, SESSION_FIELDS)
)

# While changes are written back, CHANGED may also say that the new parts are in KEEP, that they are being made,
# or that a list's capacity has given way to its object.
MERGED, FILLING, FORWARDED = range(2, 5)

# What Python asks for. TRY times some steps of a generator, and then forgets them.
CALL, START_GENERATOR, NEXT, LIST_ALL, TRY = range(5)
OPEN, STEP, PUBLISH, REFRESH = range(5, 9)  # for a kernel
# The outcomes. MISFIT: the program wasn't compiled for these values. OUTGROWN: nor for ints as large as it has made.
RETURNED, RAISED, FINISHED, MISFIT, OUTGROWN = range(5)
