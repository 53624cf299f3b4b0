"""The first stage: bytecode becomes IR, and the values that a call can reach become a survey.

The operations that `reader.read` writes, the same on every version of Python:

    x = copy a
    check[name] x                        UnboundLocalError if x holds UNBOUND
    x = global[name]                     set_global[name] a
    x = import[module name]
    c = cell a                           a may be UNBOUND
    x = cell_get[name] c                 cell_set[name] c, a
    f = function[Definition] cells..., defaults..., keyword defaults...
    x = tuple a...                       also list, set, dict (key, value, key, ...) and slice (always three)
    x = attribute[name] a                set_attribute[name] a, b
    m = method[name] a                   looks the name up, before the arguments are evaluated
    x = invoke[name, keywords] m, a, args...
    x = call[keywords] f, args...        the last arguments have these keywords
    x = call_spread[keywords] f, iterable, keyword arguments...      a keyword that starts with ** has a mapping
    x, y, z = unpack[star] a             star is the index of the starred target, or None
    start                                where a generator waits for its first `next`
    yield a
    x = returned iterator                the value of a finished `yield from`
    e = caught                           first in a handler: the exception on its way
    e = handling                         set_handling e       what `sys.exception()` gives, or None
    x... = unsupported[cause, fix] args...

Each block ends in one of these:

    jump -> block
    branch a -> if true, if false        a is any value
    x = next iterator -> got one, done
    return a
    raise a                              raise a, cause
    reraise e                            goes on with an exception, and adds nothing to it

An operator is a call of its function in `operator`, and other syntax a call of one in `syntax`.
"""
