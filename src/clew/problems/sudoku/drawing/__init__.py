"""A grid as text, as a page to play, and as a trace's picture."""
