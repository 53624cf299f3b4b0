"""Break schedules: how many mismatched joins a board may have, by how full it is."""

from collections.abc import Sequence

SCALE = 256

# One more break opens at each depth, on a board of 256 cells. They are Joshua Blackwood's and Louis Verhaard's.
SCHEDULES: dict[str, tuple[int, ...]] = {
    "strict": (),
    "blackwood": (201, 206, 211, 216, 221, 225, 229, 233, 237, 239, 241, 256),
    "verhaard": (193, 202, 209, 216, 221, 226, 230, 234, 237, 240, 240, 240),
}


def budgets(schedule: str | Sequence[int], cells: int) -> list[int]:
    """The most breaks on a board with 0, 1, ... `cells` cells filled, pins included."""
    depths = SCHEDULES[schedule] if isinstance(schedule, str) else schedule
    return [sum(depth * cells <= filled * SCALE for depth in depths) for filled in range(cells + 1)]
