"""Built-in problems, written against the same Problem protocol that users get."""
