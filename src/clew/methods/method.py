"""What every way of searching offers, whether it serves any `Problem` or one puzzle alone."""

from collections.abc import Mapping
from typing import Any

from clew.errors import InputError, warn
from clew.running.budget import Budget
from clew.running.interrupts import Interrupt
from clew.running.request import Request
from clew.running.result import Result
from clew.running.runs import Listing, Run
from clew.running.search import Solutions

# The keywords that a method takes if it can put the open part of one tree down, and take it up again.
RESUMING = frozenset({"start", "checkpoint", "cluster"})
# Why a keyword is of no use, for `ignores`.
ON_ONE_CORE = {"workers": "runs on one core"}
WITH_NO_TABLE = {"memory": "keeps no table"}


class Method:
    """A subclass declares what it can do, and defines `begin` if it can list solutions, or else `run`.

    Its instance is a `Problem` for the methods of this package, and a puzzle for a built-in problem's own.
    """

    name = ""  # as messages call it
    counts = False  # whether it can find every solution, each once
    optimises = False  # whether it can minimise and maximise
    is_random = False  # whether it uses the seed without `shuffle`
    takes: frozenset[str] = frozenset()  # the keywords that it reads, beyond those that every method does
    # The keywords that change nothing, each with the reason. They get a warning; any other not in `takes` is an error.
    ignores: Mapping[str, str] = {}
    advice = ""  # what to use instead, to end a refusal with

    def begin(self, instance: Any, request: Request, budget: Budget) -> Run:
        raise InputError(f"{self.name} can't list solutions{self.advice}")

    def run(self, instance: Any, request: Request, budget: Budget) -> Result:
        if not request.improved:
            with budget:  # once for both, since entering takes a tenth of a small search
                return self.begin(instance, request, budget).finish()
        run = self.begin(instance, request, budget)
        reported = None
        with Interrupt(also_terminate=request.is_kept):  # also while `improved` runs
            for _ in run.found(Listing.VALUES):
                if (result := run.result).cost != reported:
                    reported = result.cost
                    request.improved(result)
        return run.result

    def check(self, request: Request) -> None:
        """Refuse what it can't do, and warn of what it leaves unused."""
        if request.sign and not self.optimises:
            raise InputError(f"{self.name} can't {request.goal}{self.advice}")
        if not (self.counts or request.sign or (request.limits.solutions == 1 and request.goal != "list")):
            raise InputError(f"{self.name} is only for the first solution, so it can't count or list them{self.advice}")
        unused = [name for name in request.given if name not in self.takes]
        for name in (name for name in unused if name not in self.ignores):
            why = " has no single tree to save or share out, so it" if name in RESUMING else ""
            raise InputError(f"{self.name}{why} takes no {name}{self.advice}")
        for name in unused:
            warn(f"{name} has no effect: {self.name} {self.ignores[name]}")

    def search(self, instance: Any, request: Request, set_up: float = 0) -> Result:
        """`set_up` is the seconds that making the instance took."""
        self.check(request)
        budget = request.budget()
        budget.charge(set_up)
        return self.run(instance, request, budget)

    def listing(self, instance: Any, request: Request) -> Solutions:
        self.check(request)
        return Solutions(self.begin(instance, request, request.budget()))
