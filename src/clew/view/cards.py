"""Cards: the small tables in which a notebook shows a result.

They have no script and no style sheet, so they read the same in a dark theme and after a notebook's sanitiser.
"""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

from clew.text import duration, figure, shortened
from clew.view.pictures import as_address, as_text
from clew.view.values import plain, shown

LONGEST_VALUE, ROUNDED = 400, ("cost", "score")
CELL_STYLE = "text-align: left; vertical-align: top; padding: 2px 8px"


def card(title: str, rows: Iterable[Iterable[str]], notes: Iterable[str] = ()) -> str:
    """The title and the notes are text. The cells are markup, and the first of each row is its heading."""
    body = ""
    for heading, *cells in rows:
        body += f'<tr><th style="{CELL_STYLE}">{heading}</th>'
        body += "".join(f'<td style="{CELL_STYLE}">{cell}</td>' for cell in cells) + "</tr>"
    below = "".join(f"<p>{as_text(note)}</p>" for note in notes)
    # Jupyter would take the text between two dollar signs for a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{as_text(title)}</b></p>'
        f'<table style="margin-left: 0; table-layout: auto">{body}</table>{below}</div>'
    )


def attribute_rows(values: Mapping[str, Any]) -> list[tuple[str, str]]:
    return [(name, _cell(name, value)) for name, value in values.items()]


def _cell(name: str, value: Any) -> str:
    """A value that can draw itself, such as a board, does. An answer is never rounded."""
    if hasattr(type(value), "_repr_html_") and (markup := value._repr_html_()):
        return str(markup)
    if name.endswith("seconds"):
        return duration(value)
    value = plain(value)
    if type(value) is int or (type(value) is float and name in ROUNDED):
        return figure(value)
    return f"<code>{as_text(shortened(shown(value), LONGEST_VALUE))}</code>"


def preformatted(text: str) -> str:
    return f'<pre style="margin: 0; white-space: pre-wrap; background: none">{escape(text)}</pre>'


def image(svg: str, caption: str) -> str:
    """A picture with its caption. It is an image, since a sanitiser removes SVG that stands in the page itself."""
    words = as_text(caption)
    tag = f'<img src="{as_address(svg)}" alt="{words}" style="max-width: 100%; max-height: 650px">'
    return f'<div class="tex2jax_ignore mathjax_ignore">{tag}<div>{words}</div></div>'
