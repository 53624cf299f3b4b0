"""What every search needs around the loop: a request, a budget, a cursor, an executor and a result."""
