"""Operations on Python values become operations on machine words.

x = copy a
x = instruction[Instruction] a...
x = load[Field] address, index?             store[Field] address, index?, a
x = call[function] a...                     of the runtime or of the program
r = new[Shape] fields...                    these six stay whole until `passes` has had a chance to remove them
x = get[index, region] r                    set[index, region] r, a          touch r
n = length tuple                            x = item tuple, index

jump -> block
branch a -> if not zero, if zero
switch[values] a -> a block for each, any other
x = call[function] a... -> got one, DONE
return a
throw                                       the exception is in `state.error`
unreachable
"""
