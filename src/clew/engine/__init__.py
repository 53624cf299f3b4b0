"""The Problem protocol, the one search loop, and what drives it. It knows no particular problem."""
