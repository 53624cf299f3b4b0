"""Random programs and random sequences of operations, on which compiled code must do what CPython does."""
