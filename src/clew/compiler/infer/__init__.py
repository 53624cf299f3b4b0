"""Which values each register and each part of an object may hold. See `program`."""
