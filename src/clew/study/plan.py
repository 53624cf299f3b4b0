"""A study, and the runs that it is made of."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from clew.errors import InputError, check_choice
from clew.problems.class_variants import check_class
from clew.problems.kind import Kind
from clew.problems.referee import Referee, Traits
from clew.problems.registry import find_kind, referee_of
from clew.problems.users import UserClass
from clew.problems.variants import Variant, spelt
from clew.running.limits import Limits
from clew.sharing.reach import fingerprint
from clew.study.fingerprints import derivation, recorded
from clew.study.groups import LABEL, checked_traits
from clew.study.records import VERSION

MOST_RUNS = 100_000


@dataclass(frozen=True)
class Job:
    """One run. `labels` are the fields of its record that are known beforehand."""

    kind: Kind
    variant: Any
    instance: Any
    labels: dict[str, Any]
    referee: type[Referee] = Referee


class Study:
    """The plan of an experiment, which runs every variant on every instance with every seed.

    Every run has the same budget, so give `time`, `nodes` or both. Pass the study to `run` to carry it out.

    Args:
        problem: The name of a built-in problem, such as "queens" or "edge", or a class of your own, as "FILE.py:CLASS".
        instances: A list of the instances to run on, such as `[12, 16]` for queens. The manual's page on studies gives
            the forms that each problem takes.
        variants: A list of the variants to run, as names or `Variant` objects. By default all the problem's variants
            run, and the `declared` ones too.
        seeds: A list of seeds, or how many to use: 3 means the seeds 0, 1 and 2.
        time: The most seconds for each run.
        nodes: The most nodes for each run.
        goal: "solve" or "count". For a class of your own, it may also be "minimize" or "maximize".
        name: The title of the report.
        group_by: How reports group the instances: by "size", "hints", "layout", "label", a list of those, or "none".
            The default is by label and size.
        declared: Variants of your own, which `variants` can then refer to by name.
        folder: The folder that relative paths in `problem` and `instances` start from.

    Raises:
        InputError: If an argument is invalid, there is no budget, or the study has more than 100,000 runs.
    """

    def __init__(
        self,
        problem: str | Kind,
        instances: Sequence[Any],
        variants: Sequence[str | Variant] | None = None,
        *,
        seeds: int | Sequence[int] = 1,
        time: float | None = None,
        nodes: int | None = None,
        goal: str = "solve",
        name: str = "study",
        group_by: str | Sequence[str] | None = None,
        declared: Iterable[Variant] = (),
        folder: Path = Path(),
    ) -> None:
        self.name, self.goal = str(name), goal
        limits = Limits.checked(time, nodes, None)
        if limits.time == math.inf and nodes is None:
            raise InputError("a study needs a budget for each run: give time or nodes")
        self.budget = {"time": None if limits.time == math.inf else float(limits.time), "nodes": nodes and limits.nodes}
        self.kind = find_kind(problem, folder) if isinstance(problem, str) else problem
        check_choice("goal", goal, self.kind.goals)
        given = [variant for variant in _listed("variants", variants or ()) if isinstance(variant, Variant)]
        self.catalogue = self.kind.variants.including(*declared, *given)
        self.variants = [
            self.catalogue.find(variant)
            for variant in _listed("variants", list(self.catalogue) if variants is None else variants)
        ]
        self.referee = referee_of(self.kind)(self.kind)
        for variant in (variant for variant in self.variants if variant.is_class):
            check_class(variant, self.referee, goal)
        self.instances: list[tuple[str, Any]] = []
        self._traits: dict[str, Traits] = {}
        self._solvable: set[str] = set()
        for entry in _listed("instances", instances):
            self._add(entry, folder)
        known = {trait for traits in self._traits.values() for trait in traits}
        self.group_by = None if group_by is None else checked_traits(group_by, known)
        self.seeds = range(min(seeds, 10**18)) if type(seeds) is int else _listed("seeds", seeds)
        self._check_grid()

    def _add(self, entry: Any, folder: Path) -> None:
        """An entry may be a label with its instances. A built-in problem's table may have a label of its own."""
        entries, labelled = [entry], {}
        has_label = isinstance(entry, dict) and LABEL in entry
        is_list = has_label and entry.keys() == {LABEL, "instances"}
        if is_list or (has_label and not isinstance(self.kind, UserClass)):
            if not (isinstance(label := entry[LABEL], str) and label.strip()):
                raise InputError(f"an instance's label must be some text, not {label!r}")
            rest, labelled = {key: value for key, value in entry.items() if key != LABEL}, {LABEL: label}
            entries = list(_listed("a label's instances", rest["instances"])) if is_list else [rest]
        for each in entries:
            for name, instance in self.kind.instances(each, folder):
                self.instances.append((name, instance))
                self._traits[name] = self.referee.traits(instance) | labelled
                if self.referee.is_known_solvable(each, instance):
                    self._solvable.add(name)

    @property
    def subject(self) -> Kind:
        """The name that release 0.1.0 had for `kind`."""
        return self.kind

    def _check_grid(self) -> None:
        if (runs := len(self.variants) * len(self.instances) * len(self.seeds)) > MOST_RUNS:
            raise InputError(f"this study has {runs:,} runs, and the limit is {MOST_RUNS:,}")
        if not all(type(seed) is int for seed in self.seeds):
            raise InputError(f"seeds must be whole numbers, not {self.seeds!r}")
        axes = {
            "variant": [variant.name for variant in self.variants],
            "instance": [name for name, _ in self.instances],
            "seed": list(self.seeds),
        }
        for what, names in axes.items():
            if not names:
                raise InputError(f"a study needs at least one {what}")
            name, times = Counter(names).most_common(1)[0]
            if times > 1:
                rename = '; give one another name, as { name = "...", ... }' if what == "instance" else ""
                raise InputError(f"the {what} {name} is listed twice{rename}")

    def jobs(self) -> list[Job]:
        """Return the study's runs, in the order in which they start.

        Variants vary fastest, so a study that is cut short still has pairs of runs to compare.
        """
        jobs = []
        identities = {name: _digest(self.kind.identity(puzzle)) for name, puzzle in self.instances}
        portable = {variant.name: self._portable(variant) for variant in self.variants}
        optional = {variant.name: self._optional_labels(variant, portable[variant.name]) for variant in self.variants}
        for seed in self.seeds:
            for name, instance in self.instances:
                for position, variant in enumerate(self.variants):
                    labels = {
                        "version": VERSION,  # first, which is how a torn line is known
                        "study": self.name,
                        "problem": self.kind.name,
                        "goal": self.goal,
                        "budget": self.budget,
                        "variant": variant.name,
                        "position": position,
                        "family": variant.family,
                        "parent": variant.parent and variant.parent.name,
                        "change": variant.change,
                        "settings": recorded(variant.values),
                        **optional[variant.name],
                        "instance": name,
                        "instance_hash": identities[name],
                        **({"solvable": True} if name in self._solvable else {}),
                        **({"traits": self._traits[name]} if self._traits[name] else {}),
                        **({} if self.group_by is None else {"group_by": self.group_by}),
                        "seed": seed,
                    }
                    jobs.append(Job(self.kind, portable[variant.name], instance, labels, type(self.referee)))
        return jobs

    def _optional_labels(self, variant: Variant, portable: Variant) -> dict[str, Any]:
        labels = {
            "code": fingerprint(portable.settings),
            "search": dict(variant.search) or None,
            "derived": derivation(variant, built_in_variants(self.kind)),
            "sound": None if variant.is_class else self.referee.is_sound(variant),
        }
        return {key: value for key, value in labels.items() if value is not None}

    def _portable(self, variant: Variant) -> Variant:
        return replace(variant, parent=None) if variant.is_class else self.kind.portable(variant)


def built_in_variants(kind: Kind) -> Mapping[str, Variant]:
    return {} if isinstance(kind, UserClass) else kind.variants


def _listed(what: str, values: Any) -> Sequence[Any]:
    if not isinstance(values, list | tuple | range):
        raise InputError(f"{what} must be a list, not {values!r}")
    return values


def _digest(data: Any) -> str:
    return hashlib.sha256(json.dumps(data, default=spelt).encode()).hexdigest()[:16]
