"""The `clew` command: thin wrappers, one file a problem."""
