"""When compiled code would be slower than Python, for all its copying."""


class Economy:
    """Notices when copying a call's data in and out takes longer than Python would take over the call itself."""

    GAIN = 15  # what compiled code is taken to gain
    EVIDENCE = 0.2  # seconds of copying

    def __init__(self, trifle: float) -> None:
        self._trifle = trifle  # a call that loses less than this is let be
        self._lost = self._each = 0.0
        self._calls = 0
        self.prefers_python = False

    def note_compiled(self, seconds: float, running: float) -> None:
        loss = seconds - self.GAIN * running
        self._lost, self._calls = (self._lost + loss, self._calls + 1) if self._lost + loss > 0 else (0.0, 0)
        if self._lost > self.EVIDENCE and self._calls >= 5:
            self._each, self._lost, self._calls = self._lost / self._calls, 0.0, 0
            self.prefers_python = self._each > self._trifle

    def note_python(self, seconds: float) -> None:
        self._lost = max(self._lost + seconds - 2 * self._each, 0.0)
        if self._lost > self.EVIDENCE / 4:
            self._lost, self.prefers_python = 0.0, False
