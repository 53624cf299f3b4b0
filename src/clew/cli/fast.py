"""`clew fast`"""

from pathlib import Path
from typing import Annotated

import typer


def fast(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT.py", help="A Python script. It is not edited.")],
    args: Annotated[list[str] | None, typer.Argument(metavar="[ARG]...", help="The script's own arguments.")] = None,
) -> None:
    """Run a script with its recursive functions compiled, and say on stderr which."""
    from clew.functions.scripts import run_script

    run_script(script, args or [])
