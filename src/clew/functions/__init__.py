"""`clew.fast` and `clew.run`: plain functions on the compiler, with Python to fall back on."""
