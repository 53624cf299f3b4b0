"""Everyday Python to machine code. docs/compiler.md follows a function through the stages."""
