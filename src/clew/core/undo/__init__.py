"""`undo="auto"`, interpreted. `trail.py` is the way in."""
