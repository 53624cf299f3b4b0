"""Compiles clew's runtime while clew is being installed. clew works without it, but its first call is slower."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PREBUILT = "clew/compiler/runtime.clew-code"


class Prebuilding(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sources = Path(self.root, "src")
        self._scratch = tempfile.TemporaryDirectory()
        file = sources / PREBUILT if version == "editable" else Path(self._scratch.name, "runtime")
        path = os.pathsep.join([str(sources), *filter(None, [os.environ.get("PYTHONPATH")])])
        command = [sys.executable, "-B", "-m", "clew.compiler.prebuilding", file]
        if subprocess.run(command, env=os.environ | {"PYTHONPATH": path}).returncode:
            self.app.display_warning("clew's runtime could not be compiled now, so its first call will do that")
        elif version != "editable":
            build_data["force_include"][str(file)] = PREBUILT

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
