"""The exceptions and the warning that clew raises."""


class InputError(ValueError):
    """A file, URL or argument that clew can't use. The message gives the place and the cause."""


class CompileError(Exception):
    """A class can't be compiled. The message gives the line and the way to mend it."""


class DepthLimitError(RuntimeError):
    """The path from the root outgrew its limit, usually because `complete` is never true."""


class InterpretedWarning(UserWarning):
    """A class can't be compiled, so it runs interpreted: correctly, but far slower."""
