"""The share of a search that is done, and the time that is left."""

from dataclasses import replace

from clew.running.result import Result

LEAST_TO_JUDGE = 1e-9


class Gauge:
    """`whole` is the share of the tree that the search began with. The time left comes from this run's pace alone."""

    def __init__(self, whole: float, left: float, seconds: float) -> None:
        self.whole = whole
        self.done = 0.0
        self.first_done, self.first_seconds = self.share(left), seconds

    def share(self, left: float) -> float:
        self.done = max(self.done, min(1.0, 1 - left / self.whole if self.whole else 0.0))
        return self.done

    def read(self, result: Result, left: float) -> Result:
        gained = self.share(left) - self.first_done
        pace = (result.seconds - self.first_seconds) / gained if gained > 0 else None
        is_telling = 1 - self.done > LEAST_TO_JUDGE
        return replace(
            result, share_done=self.done, seconds_left=pace and pace * (1 - self.done) if is_telling else None
        )
