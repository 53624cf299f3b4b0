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


def endless_hook(problem: object, overrun: BaseException) -> str:
    """The hook is the first of the user's functions that the loop called."""
    own = [frame for frame in traceback.extract_tb(overrun.__traceback__) if not frame.filename.startswith(PACKAGE)]
    if not own:
        return f"a hook of {type(problem).__name__} did not return"
    place = f"{Path(own[-1].filename).name}, line {own[-1].lineno}"
    return f"{type(problem).__name__}.{own[0].name} did not return, and was stopped at {place}"
