LIMIT = 101
UNUSED = 1


def limit():
    return 102


def unused():
    return 0  # never called
