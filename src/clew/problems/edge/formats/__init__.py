"""The files and URLs that people bring. docs/edge-formats.md describes each."""
