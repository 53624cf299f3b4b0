"""Sphinx's settings for the manual's site, which `make docs` builds."""

import re

import clew

project, release = "clew", clew.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme, html_title = "furo", f"clew {release}"
html_show_copyright = html_show_sphinx = html_copy_source = False
myst_heading_anchors = 3
smartquotes_action = "D"  # only dashes: a docstring's quotes are those of Python strings
default_role = "py:obj"  # so that a name in backticks links to its description
autodoc_member_order, autodoc_typehints, autodoc_inherit_docstrings = "bysource", "none", False
autodoc_preserve_defaults = napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"


def add_navigation(app, page, source):
    """Make the sidebar from the lists in index.md, so that the page stays plain Markdown."""
    if page == "index":
        for caption, section in re.findall(r"(?m)^## (.*)\n((?:(?!## ).*\n)*)", source[0]):
            pages = "\n".join(re.findall(r"(?m)^- \[.*?\]\((.*?)\.md\)", section))
            source[0] += bool(pages) * f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def setup(app):
    app.connect("source-read", add_navigation)
