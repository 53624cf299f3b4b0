"""Count the rosters that meet twelve kinds of rule."""

from dataclasses import dataclass, field

SHIFTS = ["early", "late", "night"]


@dataclass
class Nurse:
    name: str
    senior: bool = False
    most: int = 5
    leave: set = field(default_factory=set)
    cannot: set = field(default_factory=set)
    work: dict = field(default_factory=dict)


def staff():
    return [
        Nurse("Ann", True, leave={2}),
        Nurse("Bob", True, cannot={"night"}),
        Nurse("Cy", leave={0, 1}),
        Nurse("Di", most=4, leave={5}),
        Nurse("Ed", cannot={"early"}),
        Nurse("Flo", True, most=4, leave={3, 4}),
    ]


FEUDS, FIXED = {frozenset(["Cy", "Ed"])}, {(0, "early"): "Bob"}


def ok(p, day, shift, team):
    w = p.work
    if day in w:
        return False  # one shift a day
    if day in p.leave:
        return False  # leave
    if shift in p.cannot:
        return False  # contract
    if len(w) >= p.most:
        return False  # hours
    if FIXED.get((day, shift), p.name) != p.name:
        return False  # fixed
    if w.get(day - 1) == "night" and shift != "night":
        return False  # rest after night
    if w.get(day - 1) == "late" and shift == "early":
        return False  # no quick return
    if all(day - k in w for k in (1, 2, 3)):
        return False  # three in a row
    if shift == "night" and list(w.values()).count("night") >= 2:
        return False  # nights
    if day - 2 in w and day - 1 not in w:
        return False  # no lone day off
    if any(frozenset([p.name, q.name]) in FEUDS for q in team):
        return False  # feuds
    if shift == "night" and not any(q.senior for q in team + [p]):
        return False  # a senior each day
    return True


def count(nurses, days):
    slots = [(d, s) for d in range(days) for s in SHIFTS]

    def go(k):
        if k == len(slots):
            return 1
        day, shift = slots[k]
        team, total = [q for q in nurses if day in q.work], 0
        for p in nurses:
            if ok(p, day, shift, team):
                p.work[day] = shift
                total += go(k + 1)
                del p.work[day]
        return total

    return go(0)


if __name__ == "__main__":
    print(count(staff(), 7))
