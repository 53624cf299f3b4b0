"""Compares the search as written with one that copies the state at every node, answer by answer."""

import copy
import dis
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from typing import Any

import numpy as np

from clew.checking.report import Finding
from clew.checking.rounding import Numbers, holds_floats, numbers_of, wipe_rounding
from clew.checking.states import Choice, State
from clew.checking.values import contrast, exactly, key_of, same
from clew.checking.walks import Allowance, Enough, Walk, described, place
from clew.core.copying import own_attributes
from clew.core.problem import Problem
from clew.errors import EndlessHookWarning
from clew.view.values import shown

CHECK = "undo"
REPEATS = 50
ABSENT = "not set"


@dataclass(frozen=True)
class Raised:
    text: str


class Curious(Walk):
    """Also asks what only an optimiser or a memoised search would.

    With `wiping`, each undo is cleared of rounding, and `leaks` gathers the attributes that it left further off.
    """

    def __init__(self, problem: Problem, copying: bool, wiping: bool) -> None:
        super().__init__(problem, copying)
        self.wiping = wiping and not copying
        self.leaks: set[str] = set()
        self._before: list[Numbers] = []

    def choose(self, depth: int, option: int) -> None:
        self._before[depth:] = [numbers_of(self.state) if self.wiping else {}]
        super().choose(depth, option)

    def undo(self, depth: int, option: int) -> None:
        during = numbers_of(self.state) if self.wiping else {}
        super().undo(depth, option)
        if self.wiping:
            self.leaks |= wipe_rounding(self.state, self._before[depth], during)

    def options(self, depth: int) -> Any:
        for hook in sorted(self.hooks.defined & {"bound", "key"}):
            self.ask(hook, depth)
        return super().options(depth)

    def found(self, solution: Any) -> None:
        if "cost" in self.hooks.defined:
            self.ask("cost", len(self.path))


class Recording(Curious):
    """`repeat` is the first path whose last option its node had already taken."""

    def __init__(self, problem: Problem, wiping: bool) -> None:
        super().__init__(problem, False, wiping)
        self.answers: list[Any] = []
        self.repeat: tuple[Any, ...] | None = None
        self._taken: list[dict[Any, Any]] = []

    def options(self, depth: int) -> Any:
        self._taken[depth:] = [{}]
        return super().options(depth)

    def choose(self, depth: int, option: int) -> None:
        name, real = option.first if isinstance(option, Choice) else option, self.here.option(depth, option)
        if name in self._taken[depth] and self.repeat is None and _is_same_option(self._taken[depth][name], real):
            self.repeat = (*self.path, name)
        self._taken[depth][name] = real
        super().choose(depth, option)

    def ask(self, hook: str, *arguments: Any) -> Any:
        try:
            self.answers.append(super().ask(hook, *arguments))
        except Exception as error:
            self.answers.append(Raised(described(error)))
            raise
        return self.answers[-1]


def _is_same_option(first: Any, second: Any) -> bool:
    """Two objects that look alike may still differ in what their names leave out."""
    with suppress(Exception):
        return first is second or bool(np.all(first == second))
    return False


@dataclass(frozen=True)
class Question:
    number: int
    path: tuple[Any, ...]
    hook: str
    arguments: tuple[Any, ...]
    answer: Any

    def __str__(self) -> str:
        return f"{self.hook}({', '.join(map(shown, self.arguments))})"


class Comparing(Curious):
    """Notes the first answer that is not the recorded one. With `stop_at`, it keeps the state before that question."""

    def __init__(self, problem: Problem, copying: bool, written: Recording, stop_at: int | None = None) -> None:
        super().__init__(problem, copying, written.wiping)
        self.answers, self.stop_at = written.answers, stop_at
        self.saw_rounding = self.has_floats = False
        self.asked = 0
        self.difference: Question | None = None
        self.kept: State | None = None

    def ask(self, hook: str, *arguments: Any) -> Any:
        if self.difference:
            return super().ask(hook, *arguments)
        if self.asked in (self.stop_at, len(self.answers)):
            self.kept = self.here.copy()
            raise Enough
        answer, recorded = super().ask(hook, *arguments), self.answers[self.asked]
        if answer is recorded or _agree(hook, answer, recorded, self.state):
            self.asked += 1
            if not (answer is recorded or self.saw_rounding or hook == "options"):
                with exactly():
                    self.saw_rounding = not same(answer, recorded)
            return recorded
        self.difference = Question(self.asked, tuple(self.path), hook, arguments, answer)
        self.has_floats = holds_floats(self.state)
        if self.stop_at is not None:
            raise Enough
        return answer


def _agree(hook: str, first: Any, second: Any, state: Any) -> bool:
    """Options may come in any order, and so may a solution that is read from a set or a dict."""
    if same(first, second):
        return True
    if hook == "options":
        return Counter(map(key_of, first)) == Counter(map(key_of, second)) if isinstance(second, list) else False
    is_unordered = hook == "solution" and any(isinstance(value, set | dict) for value in own_attributes(state).values())
    return is_unordered and key_of(first, in_any_order=True) == key_of(second, in_any_order=True)


def check_undo(problem: Problem, allowance: Allowance) -> tuple[Finding, Recording]:
    """If floats differ at all, there is a second look, with the rounding of each undo wiped away."""
    finding, written, reference = _compared(problem, allowance.share(0.7), wiping=False)
    if not (reference.saw_rounding or (reference.difference and reference.has_floats)):
        return finding, written
    with exactly():
        closer, wiped, copied = _compared(problem, allowance, wiping=True)
    if closer.verdict == "fault" and wiped.leaks & set(closer.attributes):
        return (finding if finding.verdict == "fault" else closer), written
    if (seen := reference.difference) and not copied.difference and copied.asked > seen.number:
        message = f"{finding.message.splitlines()[0]}\nThe cause is the rounding that choose and undo leave in floats. "
        message += "To avoid it, keep a value for each depth, or use whole numbers."
        return Finding(CHECK, "inconclusive", message, finding.covered, finding.path), written
    if finding.verdict == "passed" and not (copied.is_whole or copied.difference):
        message = f"Some floats differ a little. On {copied.extent}, that is only rounding."
        return Finding(CHECK, "inconclusive", message, copied.covered), written
    return finding, written


def check_options(written: Recording) -> list[Finding]:
    """A repeat may be meant, as for a die with two faces alike, so it is no fault."""
    if written.repeat is None:
        return []
    *above, option = written.repeat
    message = (
        f"At {place(tuple(above))}, options({len(above)}) gives {shown(option)} more than once, so all that lies "
        "below it is searched and counted again. Unless that is meant, give each option once."
    )
    return [Finding("options", "inconclusive", message, written.covered, tuple(above))]


def _compared(problem: Problem, allowance: Allowance, wiping: bool) -> tuple[Finding, Recording, Comparing]:
    written = Recording(problem, wiping)
    written.run(allowance.share(0.3))
    reference = Comparing(problem, True, written)
    reference.run(allowance.share(0) if isinstance(written.error, EndlessHookWarning) else allowance)
    if reference.difference:
        finding = _explained(problem, written, reference, reference.difference, replace(allowance, deadline=inf))
    elif isinstance(written.error, EndlessHookWarning):
        message = f"At {place(written.last_path)}, {written.error}. If it is only slow, give the check more time."
        finding = Finding(CHECK, "fault", message, written.covered, written.last_path)
    elif written.error:
        message = f"At {place(written.last_path)}, the search raises {described(written.error)}"
        finding = Finding(CHECK, "fault", message, written.covered, written.last_path)
    elif reference.error:
        message = f"The search that copies the state raises {described(reference.error)}"
        finding = Finding(CHECK, "inconclusive", message, reference.covered)
    else:
        message = f"On {reference.extent}, the hooks answer as they do on a fresh copy of the state."
        finding = Finding(CHECK, "passed" if reference.is_whole else "inconclusive", message, reference.covered)
    return finding, written, reference


def _explained(
    problem: Problem, written: Recording, reference: Walk, question: Question, allowance: Allowance
) -> Finding:
    ours, theirs = (Comparing(problem, copying, written, question.number) for copying in (False, True))
    ours.run(allowance)
    theirs.run(allowance)
    answer = written.answers[question.number]
    said = f"raises {answer.text}" if isinstance(answer, Raised) else f"gives {shown(answer)}"
    lines = [
        f"At {place(question.path)}, {question} {said}. On a fresh copy of the state it gives {shown(question.answer)}."
    ]
    if question.hook in ("choose", "undo"):
        lines = [f"At {place(question.path)}, {question} {said}"]
    fault = Finding(CHECK, "fault", "", reference.covered, question.path)
    if (
        ours.kept is None
        or theirs.kept is None
        or not all(_repeats(ours, ours.kept, question, answer) for _ in range(REPEATS))
    ):
        lines.append(
            "The same search, run again, answers differently. "
            "Hooks must depend on the path alone, and not on chance, the clock or a global."
        )
        return replace(fault, message="\n".join(lines))
    left, right = own_attributes(ours.kept.problem), own_attributes(theirs.kept.problem)
    differing = [
        attribute for attribute in left | right if not same(left.get(attribute, ABSENT), right.get(attribute, ABSENT))
    ]
    if not differing and not isinstance(answer, Raised):
        with exactly():
            is_rounding = not same(left, right)
        lines.append(
            "The two states are equal but for rounding. Whole numbers would be safer."
            if is_rounding
            else "The attributes are equal, so the cause is the order of a set, or state that is not on self."
        )
        return replace(fault, verdict="inconclusive", message="\n".join(lines))
    reordered = [
        f"self.{attribute}"
        for attribute in left
        if isinstance(left[attribute], dict)
        and attribute not in differing
        and list(map(key_of, left[attribute])) != list(map(key_of, right[attribute]))
    ]
    if reordered and reference.is_whole and written.is_whole and reference.result.solutions == written.result.solutions:
        lines.append(
            f"undo leaves {reordered[0]} in another order. "
            "The count is right, but workers and checkpoints need a fixed order."
        )
        return replace(fault, verdict="inconclusive", message="\n".join(lines))
    needed = _needed(ours, ours.kept, theirs.kept, differing, question)
    lines += [
        contrast(attribute, left.get(attribute, ABSENT), right.get(attribute, ABSENT), "and should be")
        for attribute in needed
    ]
    overwritten = _set_by_options(ours)
    lines += [
        f"options sets self.{field}, which deeper nodes overwrite. Keep one for each depth: self.{field}[depth]."
        for field in overwritten
    ]
    if needed and not overwritten:
        lines.append(_remedy(problem, "it" if len(needed) == 1 else "them"))
    if others := [f"self.{attribute}" for attribute in differing if attribute not in needed + overwritten]:
        lines.append(f"Also different, and harmless if written before it is read: {', '.join(others)}.")
    if not (written.error or reference.error):
        lines.append(
            f"As written, the search finds {written.outcome}. With a correct undo it finds {reference.outcome}."
        )
    return replace(fault, message="\n".join(lines), attributes=tuple(dict.fromkeys([*needed, *overwritten])))


def _remedy(problem: Problem, pronoun: str) -> str:
    if problem._has_auto_undo:
        return f'undo="auto" restores only what choose changes, so no other hook may change {pronoun}.'
    return f'undo must restore {pronoun}. Or remove undo, and add undo="auto" to the class statement.'


def _repeats(walk: Walk, state: State, question: Question, answer: Any) -> bool:
    """Whether a copy of this state gives that answer."""
    walk.stand(state.copy())
    try:
        return _agree(question.hook, Walk.ask(walk, question.hook, *question.arguments), answer, state.problem)
    except Exception:
        return isinstance(answer, Raised)


def _needed(ours: Comparing, left: State, right: State, differing: list[str], question: Question) -> list[str]:
    """Scratch may differ too. Keep only the attributes without whose right value the answer stays wrong."""
    needed = list(differing)
    for name in differing:
        mended = copy.copy(right.problem)
        for wrong in (attribute for attribute in differing if attribute not in needed or attribute == name):
            object.__setattr__(mended, wrong, getattr(left.problem, wrong, None))
        if _repeats(ours, replace(right, problem=mended), question, question.answer):
            needed.remove(name)
    return needed or differing


def _set_by_options(walk: Walk) -> list[str]:
    """The plain attributes that `options` assigns and that `choose` or `undo` reads."""
    read = {name for hook in walk.hooks.written("choose", "undo") for name in hook.__code__.co_names}
    stores = (
        instruction.argval
        for instruction in dis.get_instructions(walk.hooks.options)
        if instruction.opname == "STORE_ATTR"
    )
    return [attribute for attribute in dict.fromkeys(stores) if attribute in read]
