"""The `Problem` protocol, and the one loop that searches it. Nothing here knows of time, workers or results."""
