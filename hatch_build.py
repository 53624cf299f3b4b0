"""Compiles clew's runtime while clew is being installed. clew works without it, but its first call is slower."""

import os
import subprocess
import sys
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PREBUILT = "clew/compiler/runtime.clew-code"


class Prebuilding(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        file, is_in_place = os.path.join(self._scratch.name, "runtime"), version == "editable"
        path = os.pathsep.join(filter(None, [os.path.join(self.root, "src"), os.environ.get("PYTHONPATH")]))
        command = [sys.executable, "-B", "-m", "clew.compiler.prebuilding", *([] if is_in_place else [file])]
        if subprocess.run(command, env=os.environ | {"PYTHONPATH": path}).returncode:
            self.app.display_warning("clew's runtime could not be compiled now, so its first call will do that")
        elif not is_in_place:
            build_data["force_include"][file] = PREBUILT

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
