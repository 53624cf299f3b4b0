"""Boards as SVG, as terminal text, and as a trace's picture."""
