"""Runs a search, and notes each thing that it does."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from clew.core.problem import Problem
from clew.core.relay import Relay
from clew.text import printable
from clew.view.pictures import Picture, Spot

START, PLACE, REFUSE, CUT, SOLUTION, UNDO, END = "start", "place", "refuse", "cut", "solution", "undo", "end"
COUNTERS = ("nodes", "attempts", "backtracks", "solutions")


class Event(NamedTuple):
    """`depth` is that of the node in question. The counters are as they stand after the event."""

    kind: str
    depth: int
    label: str
    nodes: int
    attempts: int
    backtracks: int
    solutions: int

    @property
    def words(self) -> str:
        return f"{self.kind} {printable(self.label)}".rstrip()


@dataclass
class Node:
    """A node of the drawn tree. A refused option is one too."""

    parent: int
    depth: int
    option: Any = None
    label: str = ""
    spot: Spot | None = None
    is_refused: bool = False
    state: str = ""  # as classes for a style sheet


@dataclass
class Record:
    """For each event: the node that it is about, how that then stands, and the board, as numbers of `sprites`."""

    events: list[Event] = field(default_factory=list)
    subjects: list[int] = field(default_factory=list)
    states: list[str] = field(default_factory=list)
    frames: list[tuple[int, ...]] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=lambda: [Node(-1, 0)])
    sprites: dict[str, int] = field(default_factory=dict)


class Full(Exception):
    """The trace has no room for another event."""


class Recorder(Relay):
    def __init__(self, problem: Problem, board: Picture, most_events: int, sign: int) -> None:
        super().__init__(problem)
        self.sign = sign
        if sign:
            self.pass_on("cost", "bound")
        self.board, self.most_events = board, most_events
        self.record = Record()
        self.here = 0
        self.counters = dict.fromkeys(COUNTERS, 0)
        self.is_open = False
        self.frame: tuple[int, ...] = ()
        self.option = Node(-1, 0)

    def note(self, kind: str, subject: int, label: str, **added: int) -> None:
        record = self.record
        if len(record.events) >= self.most_events and kind != END:
            raise Full
        for name, amount in added.items():
            self.counters[name] += amount
        record.events.append(Event(kind, record.nodes[subject].depth, label, **self.counters))
        node = record.nodes[subject]
        # Being a solution, or cut, outlasts the undo.
        later = {CUT: f"{PLACE} {CUT}", SOLUTION: f"{PLACE} {SOLUTION}", UNDO: node.state.replace(PLACE, UNDO)}
        node.state = (later | {START: PLACE, END: node.state}).get(kind, kind)
        record.subjects.append(subject)
        record.states.append(node.state)
        record.frames.append(self.frame)

    def draw(self) -> None:
        sprites = self.record.sprites
        self.frame = tuple(
            sprites.setdefault(sprite, len(sprites)) for sprite in self.board.sprites(self.state, self.path)
        )

    def add_option(self) -> int:
        if len(self.record.events) >= self.most_events:
            raise Full
        self.record.nodes.append(self.option)
        return len(self.record.nodes) - 1

    def options(self, depth: int) -> Any:
        self.is_open = True
        return super().options(depth)

    def allowed(self, depth: int, option: int) -> bool:
        self.option = Node(self.here, depth + 1, option, *self.board.move(self.state, self.path, option))
        if super().allowed(depth, option):
            return True
        self.option.is_refused = True
        self.note(REFUSE, self.add_option(), self.option.label, attempts=1)
        return False

    def choose(self, depth: int, option: int) -> None:
        self.here = self.add_option()
        super().choose(depth, option)

    def viable(self, depth: int) -> bool:
        """The board is drawn after the look-ahead, which may fill in more of it."""
        is_viable, self.is_open = super().viable(depth), False
        self.draw()
        label = self.record.nodes[self.here].label
        self.note(PLACE if depth else START, self.here, label, nodes=1, attempts=bool(depth))
        if not is_viable:
            self.note(CUT, self.here, "by viable")
        return is_viable

    def found(self, solution: Any) -> None:
        label = self.board.solution(self.state, solution)
        if self.sign:
            self.state.incumbent = self.incumbent
            label += f", cost {self.incumbent}"
        elif (weight := self.weight(len(self.path))) != 1:
            label += f", which counts for {weight}"
        self.note(SOLUTION, self.here, label, solutions=1)

    def _saw_cut(self, bound: Any) -> None:
        self.note(CUT, self.here, f"by the bound {bound}")

    def undo(self, depth: int, option: int) -> None:
        super().undo(depth, option)
        self.draw()
        node = self.record.nodes[self.here]
        self.note(UNDO, self.here, node.label, backtracks=self.is_open)
        self.here, self.is_open = node.parent, True

    def end(self) -> None:
        self.note(END, 0, "", backtracks=self.is_open)
