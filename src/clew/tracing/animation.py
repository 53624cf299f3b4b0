"""A trace as one SVG that plays by itself, with no script, so that a README can show it."""

from collections import defaultdict

from clew.tracing import tree
from clew.tracing.recording import CUT, END, PLACE, REFUSE, SOLUTION, START, UNDO, Record
from clew.view.pages import asset
from clew.view.pictures import CELL, Picture, as_text

SECONDS_A_STEP = 0.4
HOLD = 3  # extra steps for which a solution, and the end, stay on show
BOARD, GAP, CAPTION = 220, 20, 34
SIGNS = {START: "", PLACE: "+", REFUSE: "✕", CUT: "✕", SOLUTION: "★", UNDO: "↶", END: ""}


def animation(record: Record, board: Picture) -> str:
    points = tree.positions(record.nodes)
    scale = BOARD / max(board.height, board.width / 2, 1)
    left = board.width * scale + 2 * GAP
    tree_width, tree_height = tree.size(points)
    width, height = left + tree_width, max(BOARD + 2 * GAP, tree_height + GAP) + CAPTION

    # For each layer, the moments at which each bit of markup is on show.
    pieces, spots, nodes, captions = (defaultdict[str, set[int]](set) for _ in range(4))
    steps = [
        number for number, event in enumerate(record.events) for _ in range(1 + HOLD * (event.kind in (SOLUTION, END)))
    ]
    sprites, drawn = list(record.sprites), dict[int, str]()
    for moment, step in enumerate(steps):
        event, subject = record.events[step], record.subjects[step]
        drawn[subject] = f'<g class="node {record.states[step]}">{tree.shape(record.nodes, points, subject)}</g>'
        caption = f'<text class="caption {event.kind}">{as_text(f"{SIGNS[event.kind]} {event.words}")}</text>'
        for moments in (
            *(pieces[sprites[sprite]] for sprite in record.frames[step]),
            *(nodes[node] for node in drawn.values()),
            spots[highlight(record, step)],
            captions[caption],
        ):
            moments.add(moment)

    def layer(transform: str, parts: dict[str, set[int]], background: str = "") -> str:
        timed = "".join(_timed(markup, moments, len(steps)) for markup, moments in parts.items() if markup)
        return f'<g transform="{transform}">{background}\n{timed}</g>\n'

    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="picture" role="img" viewBox="0 0 {width:g} {height:g}" '
        f'width="{width:g}" height="{height:g}"><title>A backtracking search</title>\n'
        f'<style>\n{asset("picture.css")}</style>\n<rect width="100%" height="100%" rx="8" fill="#fff"/>\n'
        + layer(f"translate({GAP} {GAP}) scale({scale:.4g})", pieces | spots, board.background)
        + layer(f"translate({left:g} {GAP / 2:g})", nodes)
        + layer(f"translate({GAP} {height - 14:g})", captions)
        + "</svg>\n"
    )


def _timed(markup: str, moments: set[int], length: int) -> str:
    """Where nothing animates, the last moment shows."""
    starts = sorted(
        {
            0,
            *(moment for moment in moments if moment - 1 not in moments),
            *(moment + 1 for moment in moments if moment + 1 not in moments),
        }
        - {length}
    )
    values = ";".join("visible" if start in moments else "hidden" for start in starts)
    times = ";".join(f"{start / length:.4f}" for start in starts)
    return (
        f'<g visibility="{"visible" if length - 1 in moments else "hidden"}">{markup}'
        f'<animate attributeName="visibility" values="{values}" keyTimes="{times}" calcMode="discrete" '
        f'dur="{length * SECONDS_A_STEP:g}s" repeatCount="indefinite"/></g>\n'
    )


def highlight(record: Record, step: int) -> str:
    """The frame round the cell of an event, with what goes there and a sign."""
    kind, spot = record.events[step].kind, record.nodes[record.subjects[step]].spot
    if spot is None:
        return ""
    x, y = spot.column * CELL, spot.row * CELL
    return (
        f'<g class="spot {kind}"><g class="piece">{spot.sprite}</g><rect x="{x + 1}" y="{y + 1}" width="{CELL - 2}" '
        f'height="{CELL - 2}"/><text class="sign" x="{x + CELL - 8}" y="{y + 13}">{SIGNS[kind]}</text></g>'
    )
