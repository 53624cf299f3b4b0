"""The colours of edge-matching tiles."""

import colorsys

from clew.problems.edge.model.puzzle import GREY

RIM = "#8a8d91"
GOLDEN_TURN = 0.381966
SHADES = ((0.52, 0.72), (0.76, 0.80), (0.33, 0.62))  # lightness and saturation


def paint(colour: int) -> str:
    """Neighbouring numbers differ in both hue and shade."""
    if colour == GREY:
        return RIM
    channels = colorsys.hls_to_rgb((colour - 1) * GOLDEN_TURN % 1, *SHADES[(colour - 1) % len(SHADES)])
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def emblem_paint(colour: int) -> str:
    """Dark on the light shades, and light on the dark one."""
    return "#fffffff0" if SHADES[(colour - 1) % len(SHADES)][0] < 0.4 else "#000000a0"
