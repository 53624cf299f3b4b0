"""Calls, lines and leaks, as a finding shows them."""

from clew.checking.functions.evidence import Leak, Reading
from clew.core.undo.variables import ABSENT
from clew.running.result import Result
from clew.text import counted
from clew.view.values import shown
from clew.watching.calls import Call
from clew.watching.sites import Site
from clew.watching.spaces import Sequence, Set


def called(call: Call) -> str:
    """An argument that can change goes by its name."""
    arguments = (name if it is ... else f"{name}={shown(it)}" for name, it in call.notes.arguments.items())
    return f"{call.code.co_name}({', '.join(word for word in arguments if word != 'self')})"


def quoted(lead: str, site: Site, within: Site | None = None) -> str:
    via = ""
    if within and within.code is not site.code and not site.code.co_name.startswith("<"):
        via = f", called from {'' if within.file == site.file else within.file + ', '}line {within.line}"
    return f"{lead} {site.file}, line {site.line}{via}" + (f":\n    {site.source}" if site.source else ".")


def extent(result: Result) -> str:
    if result.status != "exhausted":
        return f"the first {counted(result.nodes, 'call')}"
    return f"all {result.nodes:,} calls" if result.nodes != 1 else "the one call"


def variable_of(leak: Leak) -> str:
    """Without the subscripts at its end."""
    name = leak.change.name
    while name.is_item and name.owner and not name.aliases:
        name = name.owner
    return str(name)


def left(leak: Leak) -> str:
    change, call = leak.change, leak.call
    space, container = change.place.space, change.place.holder.name
    if isinstance(space, Set):
        state = f"{shown(change.key)} {'missing from' if leak.value is ABSENT else 'in'} {container}"
    elif isinstance(space, Sequence) and change.old is ABSENT:
        state = f"an extra item, {shown(leak.value)}, in {container}"
    elif leak.value is ABSENT:
        state = f"{change.name} gone; it was {shown(change.old)}"
    else:
        before = "there was none" if change.old is ABSENT else f"it was {shown(change.old)}"
        state = f"{change.name} as {shown(leak.value)}; {before}"
    ending = "raises" if call.has_raised else "ends" if call.is_generator else f"returns {shown(call.result)}"
    return f"{called(call)} {'goes on to its next option' if leak.is_own else ending} and leaves {state}."


def told(reading: Reading) -> str:
    leak = reading.leak.root
    origin, last = leak.change.origin, leak.change.last
    lines = [left(leak), quoted("Changed at", *origin)]
    if last.line != origin.site.line:
        lines.append(quoted("Changed again at", last))
    if leak.change.key != reading.leak.change.key:
        lines.append("So its caller pops that item in place of its own, which stays.")
    lines.append(quoted(f"Read later, by {called(reading.reader)}, at", reading.site))
    return "\n".join(lines)
