"""A built-in problem that is not shipped. It shows all that a new one needs."""
