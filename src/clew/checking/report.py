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
    """The verdict of one check. `covered` estimates the share of its tree that it saw, and is 1 only for all.

    For a fault, `path` leads to the node that caused it, `attributes` explain it, and `solution` is the one at stake.
    In a plain function, `lines` are those of the fault: where the state was changed, and then where it was read.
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
    """It is true, and `ok`, if no fault was found. `result` is that of the search as written, as far as it went."""

    problem: str
    findings: tuple[Finding, ...]
    result: Result

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict == "fault"]

    @property
    def ok(self) -> bool:
        return not self.faults

    @property
    def status(self) -> str:
        """Of "fault", "inconclusive" and "trusted", the first that some finding has; or else "passed"."""
        verdicts = {finding.verdict for finding in self.findings}
        return next((verdict for verdict in ("fault", "inconclusive", "trusted") if verdict in verdicts), "passed")

    def fields(self) -> dict[str, Any]:
        """As `--json` prints it."""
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
