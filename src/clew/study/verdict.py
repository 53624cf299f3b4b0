"""Which variant won, and whether that is beyond noise, in plain words."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from clew import text
from clew.methods.student import CONFIDENCE
from clew.study.analysis import EFFORTS, SHARE
from clew.study.ranking import Comparison, Ranking
from clew.study.significance import FEWEST_SAMPLES

LEVEL = 1 - CONFIDENCE
MOST_NAMED = 5


@dataclass(frozen=True)
class Verdict:
    """`leaders` did best in these runs. There is a `winner` only if one leads every other beyond noise."""

    headline: str
    details: tuple[str, ...] = ()
    leaders: tuple[str, ...] = ()
    winner: str | None = None

    @property
    def text(self) -> str:
        return " ".join((self.headline, *self.details))

    def adding(self, *details: str) -> "Verdict":
        return replace(self, details=(*self.details, *details))


def listed(names: Sequence[str]) -> str:
    shown = [*names[: MOST_NAMED - 1], f"{len(names) - MOST_NAMED + 1} more"] if len(names) > MOST_NAMED else names
    return text.listed(shown)


def verdict(ranking: Ranking, level: float = LEVEL) -> Verdict:
    """A winner must pass the test against every rival. Chance does that no more often than it passes one test."""
    if len(ranking.variants) < 2:
        only = f"only {ranking.variants[0]} has results" if ranking.variants else "every run failed"
        return Verdict(f"There is nothing to compare: {only}.")
    if not ranking.trials:
        return Verdict("No winner yet: there is no instance and seed that every variant has run.", (_behind(ranking),))
    leaders = ranking.leaders(ranking.variants)
    if ranking.lacking(leaders[0]) == len(ranking.trials):
        if ranking.metric in EFFORTS:
            return Verdict(
                f"No winner: no run finished, and runs that were cut off can't be ranked by {ranking.metric}."
            )
        return Verdict(f"No winner: no run has a {ranking.metric}.")
    rivals = [name for name in ranking.variants if name not in leaders]
    close = [rival for rival in rivals if any(ranking.compare(name, rival).p >= level for name in leaders)]
    found = _tie(ranking, leaders, rivals, close) if leaders[1:] else _lead(ranking, leaders[0], rivals, close, level)
    if found.winner and (wary := ranking.without_trust(found.winner)) and verdict(wary, level).winner != found.winner:
        claim = "its own claims to have searched everything, which no other run confirms"
        found = Verdict(f"No confirmed winner: {found.winner} leads, but that rests on {claim}.", found.details)
    if len(ranking.trials) < ranking.all_trials:
        share = f"{len(ranking.trials):,} of {ranking.all_trials:,}"
        found = found.adding(f"This rests on the {share} pairs of instance and seed that every variant has run.")
        found = found.adding(_behind(ranking))
    return replace(found, leaders=tuple(leaders))


def _behind(ranking: Ranking) -> str:
    return f"Runs are missing for {listed(ranking.behind)}."


def _tie(ranking: Ranking, leaders: list[str], rivals: list[str], close: list[str]) -> Verdict:
    if not rivals:
        advice = () if ranking.metric in EFFORTS else ("The metric nodes or seconds may tell them apart.",)
        return Verdict(f"No winner: {'both' if len(leaders) == 2 else 'all'} variants tie.", advice)
    lead = f"over {listed(close)} may be noise" if close else "over the rest is beyond noise"
    return Verdict(f"No single winner: {listed(leaders)} tie for first place.", (f"Their lead {lead}.",))


def _lead(ranking: Ranking, leader: str, rivals: list[str], close: list[str], level: float) -> Verdict:
    second = ranking.leaders(rivals)[0]
    against = ranking.compare(leader, second)
    details = (
        _margin(ranking, leader, second, against),
        *[_tally(ranking, leader, second, against, level)] * (against.samples > 1),
    )
    if not close:
        where = " on this one instance" * (ranking.instances == 1)
        return Verdict(f"{leader} won{where}, and its lead is beyond noise.", details, winner=leader)
    if against.samples < FEWEST_SAMPLES:
        few = "one instance is" if against.samples == 1 else f"two {_unit(ranking, against)}s are"
        return Verdict(f"No clear winner: {leader} leads, but {few} too few to tell a real lead from noise.", details)
    return Verdict(f"No clear winner: {leader} leads, but its lead over {listed(close)} may be noise.", details)


def _margin(ranking: Ranking, leader: str, second: str, against: Comparison) -> str:
    metric, runs = ranking.metric, len(ranking.trials)
    if against.lead is None or ranking.lacking(leader):
        did = "finished" if metric in EFFORTS else "found a solution in" if metric == "cost" else "has a result in"
        ours, theirs = (runs - ranking.lacking(name) for name in (leader, second))
        return f"It {did} {ours:,} of {runs:,} runs, against {theirs:,} for the runner-up, {second}."
    if metric == SHARE:
        share, next_share = (ranking.mean(name, ranking.trials) for name in (leader, second))
        return f"Its mean score is {share:.2f}% of the maximum, against {next_share:.2f}% for the runner-up, {second}."
    if metric in EFFORTS:
        mean = ", as a geometric mean" * (runs > 1)
        return f"The runner-up, {second}, took {math.exp(against.lead):,.2f} times as many {metric}{mean}."
    if metric == "solutions":
        return f"On average, it found {against.lead:,.4g} more solutions than the runner-up, {second}."
    return f"On average, its {metric} is better by {against.lead:,.4g} than that of the runner-up, {second}."


def _tally(ranking: Ranking, leader: str, second: str, against: Comparison, level: float) -> str:
    p = "p < 0.001" if against.p < 0.001 else f"p = {against.p:.2g}"
    p += f"; with this many groups it must be below {level:.2g}" * (level <= against.p < LEVEL)
    test = f" ({p})" * (against.samples >= FEWEST_SAMPLES and against.p < 1)
    counts = (
        f"{against.wins:,} of {against.samples:,} {_unit(ranking, against)}s, and lost on {against.losses or 'none'}"
    )
    return f"{leader} beat {second} on {counts}{test}."


def _unit(ranking: Ranking, against: Comparison) -> str:
    return "seed" if against.samples > ranking.instances else "instance"


def across_groups(whole: Verdict, groups: Mapping[str, tuple[Ranking, Verdict]]) -> Verdict:
    """The verdict on all the runs, with what the groups say to it. A variant that loses a group is no winner."""
    ranked = {name: (ranking, own) for name, (ranking, own) in groups.items() if own.leaders}
    if len(ranked) < 2 or not whole.leaders:
        return whole
    others = {name: own.leaders[0] for name, (_, own) in ranked.items() if not set(own.leaders) & set(whole.leaders)}
    if not others:
        has_tie = len(whole.leaders) > 1 or any(own.leaders[1:] for _, own in ranked.values())
        which = "every group" if len(ranked) == len(groups) else "every group that can be ranked"
        return whole.adding("No other variant leads in any group." if has_tie else f"It leads in {which}.")
    upsets = [
        f"{rival} beats it in the group {name}"
        for name, rival in others.items()
        if _is_upset(ranked[name][0], rival, whole.leaders, LEVEL / len(groups))
    ]
    if upsets and len(whole.leaders) == 1:
        headline = f"No variant wins everywhere: {whole.leaders[0]} leads overall, but {listed(upsets)}, beyond noise."
        return replace(whole, headline=headline, winner=None)
    leads = listed([f"{rival} leads in the group {name}" for name, rival in others.items()])
    return whole.adding(f"The groups disagree: {leads}{'' if upsets else ', though that may be noise'}.")


def _is_upset(ranking: Ranking, rival: str, leaders: Sequence[str], level: float) -> bool:
    """The rival was picked as the best of the others, so the level is shared among them."""
    level /= len(ranking.variants) - 1
    return all(name not in ranking.variants or ranking.compare(rival, name).p < level for name in leaders)
