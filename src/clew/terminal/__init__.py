"""What commands are made of: shared options, output, and the one dispatch of solve, count, list and estimate."""
