"""`python -m clew.compiler.prebuilding [FILE]` compiles the runtime into the package, so no first call waits for it.

Installing clew runs this. The file serves only the same sources, Python, llvmlite and CPU. Anywhere else it is
ignored, and the first call compiles the runtime into the cache.
"""

import compileall
import sys
from pathlib import Path

from clew.compiler import loading
from clew.native import cache


def prebuild(file: Path) -> None:
    cache.write(file, loading.runtime_key(), loading.compiled_runtime())


if __name__ == "__main__":
    if sys.argv[1:]:
        prebuild(Path(sys.argv[1]))
    else:  # in a checkout, which gets no bytecode from pip, and none later under PYTHONDONTWRITEBYTECODE
        prebuild(loading.PREBUILT)
        compileall.compile_dir(Path(__file__).parents[1], quiet=2)
