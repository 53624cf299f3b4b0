"""What a search says when a hook raises, or does not return."""

import os
import traceback
from pathlib import Path
from typing import Any

SHOWN_OPTIONS = 24
PACKAGE = str(Path(__file__).parents[1]) + os.sep


def note_path(failure: BaseException, path: tuple[Any, ...]) -> None:
    shown = ", ".join(map(repr, path[-SHOWN_OPTIONS:]))
    earlier = "..., " if len(path) > SHOWN_OPTIONS else ""
    failure.add_note(f"The search was at depth {len(path)}, on the path [{earlier}{shown}].")


def endless_hook(overrun: BaseException) -> str:
    """The hook is the first of the user's functions that the loop called."""
    calls = traceback.walk_tb(overrun.__traceback__)
    own = [(frame.f_code, line) for frame, line in calls if not frame.f_code.co_filename.startswith(PACKAGE)]
    if not own:
        return "a hook did not return"
    hook, (code, line) = own[0][0].co_qualname.rpartition("<locals>.")[2], own[-1]
    return f"{hook} did not return, and was stopped at {Path(code.co_filename).name}, line {line}"
