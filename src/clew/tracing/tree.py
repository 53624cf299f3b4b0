"""Where the nodes of the decision tree go, and the shapes that show how each stands."""

from clew.tracing.recording import Node
from clew.view.pictures import as_text
from clew.view.values import plain

LEVEL, RADIUS, MARGIN = 44, 9, 18
WIDTH, REFUSED_WIDTH = 24, 11
LONGEST_LABEL = 3

Point = tuple[float, float]


def positions(nodes: list[Node]) -> list[Point]:
    """Leaves stand side by side in the order of the search, and a parent over the middle of its children."""
    children: list[list[int]] = [[] for _ in nodes]
    for index, node in enumerate(nodes[1:], 1):
        children[node.parent].append(index)
    across, edge = [0.0] * len(nodes), float(MARGIN)
    for index, node in enumerate(nodes):
        if not children[index]:
            # A refused only child must leave room for its parent.
            width = REFUSED_WIDTH if node.is_refused and len(children[node.parent]) > 1 else WIDTH
            across[index], edge = edge + width / 2, edge + width
    for index in reversed(range(len(nodes))):
        if children[index]:
            across[index] = (across[children[index][0]] + across[children[index][-1]]) / 2
    return [(round(x, 1), MARGIN + LEVEL * node.depth) for x, node in zip(across, nodes, strict=True)]


def size(points: list[Point]) -> Point:
    return max(x for x, _ in points) + RADIUS + MARGIN, max(y for _, y in points) + RADIUS + MARGIN


def shape(nodes: list[Node], points: list[Point], index: int) -> str:
    """The line from the parent, and a cross for a refused option or else a circle with the option in it."""
    node, (x, y) = nodes[index], points[index]
    above_x, above_y = points[node.parent]
    end = y - (5 if node.is_refused else RADIUS)
    branch = f'<path class="branch" d="M{above_x:g} {above_y + RADIUS:g}L{x:g} {end:g}"/>' if index else ""
    if node.is_refused:
        return f'{branch}<path class="cross" d="M{x - 3.5:g} {y - 3.5:g}l7 7m0-7l-7 7"/>'
    text = str(plain(node.option)) if index else ""
    label = as_text(text if len(text) <= LONGEST_LABEL else "…")
    small = ' font-size="8"' if len(text) == LONGEST_LABEL else ""
    below = f'x="{x:g}" y="{y + RADIUS + 13:g}"'
    return (
        f'{branch}<circle cx="{x:g}" cy="{y:g}" r="{RADIUS}"/><text x="{x:g}" y="{y + 3.5:g}"{small}>{label}</text>'
        f'<text class="badge star" {below}>★</text><text class="badge dead" {below}>✕</text>'
    )
