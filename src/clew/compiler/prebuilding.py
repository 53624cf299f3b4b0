"""`python -m clew.compiler.prebuilding [FILE]` compiles the runtime into the package, so no first call waits for it.

Installing clew runs this. The file serves only the same sources, Python, llvmlite and CPU. Anywhere else it is
ignored, and the first call compiles the runtime into the cache.
"""

import sys
from pathlib import Path

from clew.compiler import loading
from clew.native import cache


def prebuild(path: Path = loading.PREBUILT) -> None:
    cache.write(path, loading.runtime_key(), loading.compiled_runtime())


if __name__ == "__main__":
    prebuild(*map(Path, sys.argv[1:]))
