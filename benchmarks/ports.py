"""Six everyday programs as classes with undo="auto", each also with an undo of its own. Three are in examples/."""

import sys

from measure import ROOT

import clew

sys.path.insert(0, str(ROOT / "examples"))
from jobshop import JobShop
from killer import Killer
from roster import Roster


class Queens(clew.Problem, undo="auto"):
    def __init__(self, n):
        self.n = n
        self.files, self.ups, self.downs = set(), set(), set()

    def options(self, rank):
        return range(self.n)

    def allowed(self, rank, file):
        return not (file in self.files or rank + file in self.ups or rank - file in self.downs)

    def choose(self, rank, file):
        self.files.add(file)
        self.ups.add(rank + file)
        self.downs.add(rank - file)

    def complete(self, rank):
        return rank == self.n


class Maze(clew.Problem, undo="auto"):
    """The longest simple path."""

    def __init__(self, neighbours, start, goal):
        self.neighbours, self.goal = neighbours, goal
        self.at, self.seen, self.length = start, {start}, 0

    def options(self, depth):
        return self.neighbours[self.at].items()

    def allowed(self, depth, corridor):
        return corridor[0] not in self.seen

    def choose(self, depth, corridor):
        self.at, steps = corridor
        self.seen.add(self.at)
        self.length += steps

    def complete(self, depth):
        return self.at == self.goal

    def cost(self, depth):
        return self.length


class Money(clew.Problem, undo="auto"):
    """SEND + MORE = MONEY, tested only when every letter has a digit."""

    def __init__(self, words, total):
        self.words, self.total = words, total
        self.letters, self.leading = sorted(set("".join(words) + total)), {word[0] for word in [*words, total]}
        self.digit = {}

    def value(self, word):
        value = 0
        for letter in word:
            value = 10 * value + self.digit[letter]
        return value

    def options(self, depth):
        return range(10)

    def allowed(self, depth, digit):
        return digit not in self.digit.values() and (digit or self.letters[depth] not in self.leading)

    def choose(self, depth, digit):
        self.digit[self.letters[depth]] = digit

    def complete(self, depth):
        return depth == len(self.letters)

    def accept(self, depth):
        return depth == len(self.letters) and sum(map(self.value, self.words)) == self.value(self.total)

    def solution(self):
        return self.value(self.total)


def hooks_from(port):
    """A base with the port's methods. A subclass of the port itself would inherit undo="auto"."""
    return type(port.__name__, (clew.Problem,), {name: hook for name, hook in vars(port).items() if callable(hook)})


class OwnQueens(hooks_from(Queens)):
    def undo(self, rank, file):
        self.files.discard(file)
        self.ups.discard(rank + file)
        self.downs.discard(rank - file)


class OwnKiller(hooks_from(Killer)):
    def undo(self, cell, digit):
        row, column = divmod(cell, 9)
        self.rows[row].remove(digit)
        self.columns[column].remove(digit)
        self.boxes[row // 3 * 3 + column // 3].remove(digit)
        self.cages[self.layout[row][column]].digits.pop()


class OwnMaze(hooks_from(Maze)):
    def __init__(self, neighbours, start, goal):
        super().__init__(neighbours, start, goal)
        self.before = []

    def choose(self, depth, corridor):
        self.before.append(self.at)
        self.at, steps = corridor
        self.seen.add(self.at)
        self.length += steps

    def undo(self, depth, corridor):
        self.seen.remove(self.at)
        self.at = self.before.pop()
        self.length -= corridor[1]


class OwnMoney(hooks_from(Money)):
    def undo(self, depth, digit):
        del self.digit[self.letters[depth]]


class OwnRoster(hooks_from(Roster)):
    def undo(self, depth, nurse):
        del nurse.work[self.slots[depth][0]]


class OwnJobShop(hooks_from(JobShop)):
    def __init__(self, jobs):
        super().__init__(jobs)
        self.before = []

    def choose(self, depth, step):
        job, machine, time = step
        self.before.append((self.job_free[job], self.machine_free[machine]))
        self.job_free[job] = self.machine_free[machine] = self.start(job, machine) + time
        self.done[job] += 1

    def undo(self, depth, step):
        job, machine, _ = step
        self.job_free[job], self.machine_free[machine] = self.before.pop()
        self.done[job] -= 1


# By the name of the plain program.
PORTS = {
    "queens": (Queens, OwnQueens),
    "killer": (Killer, OwnKiller),
    "maze": (Maze, OwnMaze),
    "money": (Money, OwnMoney),
    "roster": (Roster, OwnRoster),
    "jobshop": (JobShop, OwnJobShop),
}
