"""Which routine of `runtime.trail` logs each change to a container."""

from typing import Any

from clew.compiler.runtime import lists, set_order, sets, sorting, tables, trail

# For each routine that changes its first argument: the one that logs the change, how many of the arguments that takes,
# and whether it moves a list's items or changes their number.
LOGS: dict[Any, tuple[Any, int, bool]] = {
    lists.put: (trail.before_putting, 2, False),
    lists.append: (trail.before_appending, 1, True),
    lists.extend: (trail.before_appending, 1, True),
    lists.pop: (trail.before_popping, 1, True),
    lists.pop_right: (trail.before_popping, 1, True),
    lists.pop_left: (trail.before_popping_left, 1, True),
    lists.push_right: (trail.before_pushing_right, 1, True),
    lists.push_left: (trail.before_pushing_left, 1, True),
    **dict.fromkeys((lists.pop_at, lists.take, lists.insert, lists.clear), (trail.before_rearranging, 1, True)),
    **dict.fromkeys(
        (lists.replace_part, lists.delete_part, lists.reverse, sorting.sort), (trail.before_rearranging, 1, True)
    ),
    tables.put: (trail.before_storing, 2, False),
    tables.delete: (trail.before_deleting, 2, False),
    tables.empty: (trail.before_emptying, 1, False),
    **dict.fromkeys((sets.add, sets.add_other), (trail.before_adding, 3, False)),
    **dict.fromkeys((sets.discard, sets.discard_other), (trail.before_discarding, 3, False)),
    sets.update: (trail.before_updating, 2, False),
    set_order.pop: (trail.before_taking_one, 1, False),
    sets.empty: (trail.before_taking_all, 1, False),
}
# The kinds of entry that a program undoes in line, by the routine that makes them.
IN_LINE = {
    trail.before_setting: trail.FIELD,
    trail.before_putting: trail.ITEM,
    trail.before_appending: trail.LONGER,
    trail.before_adding: trail.ADDED,
    trail.before_discarding: trail.REMOVED,
    trail.before_writing: trail.ELEMENT,
    trail.before_writing_in: trail.ELEMENT,
}
