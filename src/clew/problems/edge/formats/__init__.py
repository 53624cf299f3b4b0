"""The files and URLs that people bring. docs/reference/edge-formats.md describes each."""
