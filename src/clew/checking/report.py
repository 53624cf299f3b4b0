"""What a check found."""

import textwrap
from dataclasses import asdict, dataclass
from typing import Any, Literal

from clew.running.result import Result
from clew.view import cards

Verdict = Literal["passed", "fault", "inconclusive", "trusted", "skipped"]
WIDTH = 100
COLOURS = {"passed": "#2e8b47", "fault": "#d9382f", "inconclusive": "#b8790a"}  # each shows on white and on black


@dataclass(frozen=True)
class Finding:
    """The outcome of one of the checks in a `Report`.

    Attributes:
        check: The name of the check, such as "undo", "pruning", "bound", "key" or "compiling".
        verdict: "passed", "fault", "inconclusive" (no fault was seen, but the check couldn't finish or needs your
            judgement), "trusted" (the class has no `valid` to test its pruning against) or "skipped".
        message: What the check found, in words.
        covered: An estimate of the fraction of its tree that the check saw. It is 1 only if it saw the whole tree.
        path: For a fault, the options that lead to the node that caused it.
        attributes: For a fault, the names of the attributes that explain it, such as those that `undo` didn't restore.
        solution: For a fault, the solution concerned, such as one that pruning lost.
        lines: For a fault in a plain function, the line numbers where the state was changed, and then where it was
            read.
    """

    check: str
    verdict: Verdict
    message: str
    covered: float = 0.0
    path: tuple[Any, ...] | None = None
    attributes: tuple[str, ...] = ()
    solution: Any = None
    lines: tuple[int, ...] = ()

    def __str__(self) -> str:
        lines = [
            f"  {paragraph}"  # a link or a line of code must stay whole
            if paragraph.startswith(("https://", "    "))
            else textwrap.fill(paragraph, WIDTH, initial_indent="  ", subsequent_indent="  ")
            for paragraph in self.message.split("\n")
        ]
        return "\n".join([f"{self.check}: {self.verdict.replace('fault', 'FAULT')}", *lines])


@dataclass(frozen=True, repr=False)
class Report:
    """The findings of `clew.check`.

    A report is true if no fault was found. Printing it shows every finding, and indexing it by the name of a check, as
    in `report["undo"]`, gives that `Finding`.

    Attributes:
        problem: The name of the class or function that was checked.
        findings: A `Finding` for each check.
        result: The `Result` of the search as you wrote it, as far as the check ran it.
    """

    problem: str
    findings: tuple[Finding, ...]
    result: Result

    @property
    def faults(self) -> list[Finding]:
        """The findings whose verdict is "fault"."""
        return [finding for finding in self.findings if finding.verdict == "fault"]

    @property
    def ok(self) -> bool:
        """Whether no fault was found. This is also true of an inconclusive check, which `status` tells apart."""
        return not self.faults

    @property
    def status(self) -> str:
        """The overall verdict.

        It is the first of "fault", "inconclusive" and "trusted" that any finding has, or else "passed".
        """
        verdicts = {finding.verdict for finding in self.findings}
        return next((verdict for verdict in ("fault", "inconclusive", "trusted") if verdict in verdicts), "passed")

    def fields(self) -> dict[str, Any]:
        """Return the report as a dict, in the form that `clew check --json` prints."""
        findings = [asdict(finding) for finding in self.findings]
        return {
            "problem": self.problem,
            "ok": self.ok,
            "status": self.status,
            "findings": findings,
            "result": self.result.statistics(),
        }

    def __getitem__(self, check: str) -> Finding:
        return {finding.check: finding for finding in self.findings}[check]

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        return "\n".join([*map(str, self.findings), self._conclusion()])

    def _repr_html_(self) -> str:
        def row(finding: Finding) -> tuple[str, str, str]:
            verdict = f'<b style="color: {COLOURS.get(finding.verdict, "inherit")}">{finding.verdict}</b>'
            return finding.check, verdict, cards.preformatted(finding.message)

        return cards.card(self._conclusion(), map(row, self.findings))

    def _conclusion(self) -> str:
        endings = {
            "fault": f"has {'a fault' if len(self.faults) == 1 else 'faults'}",
            "inconclusive": "shows no fault, but the check is inconclusive",
            "trusted": "shows no fault, with its pruning taken on trust",
            "passed": "passed",
        }
        return f"{self.problem} {endings[self.status]}."
