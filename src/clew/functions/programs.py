"""The compiled programs of one function: one for each set of types that it has been called with."""

import time
from functools import lru_cache
from types import CodeType
from typing import Any

from clew.compiler import loading
from clew.compiler.entering import Meter, Misfit, Outgrown
from clew.compiler.ir import Line
from clew.compiler.linking import Linked
from clew.compiler.obstacles import Obstacle
from clew.compiler.parts import Call
from clew.compiler.read.survey import Survey
from clew.compiler.runtime.hosted import Abandoned
from clew.functions import native

MOST_PROGRAMS = 40
PATIENCE = 200  # a refused call is surveyed again only after so many times the time that the survey took


class Refused(Exception):
    """Python must make this call."""

    def __init__(self, obstacles: list[Obstacle]) -> None:
        self.obstacles = obstacles


class Programs:
    def __init__(self, code: CodeType) -> None:
        self._code = code
        self._linked: dict[tuple[int, tuple[str, ...]], list[Linked]] = {}
        self._refusals: dict[str, list[Obstacle]] = {}  # by fingerprint
        self._recent: dict[tuple[type, ...], tuple[float, str]] = {}  # by the classes of the arguments

    def run(self, call: Call, keywords: tuple[str, ...], meter: Meter, insists: bool) -> Any:
        """The last arguments have the keywords. Unless it insists, a call like one just refused is refused too."""
        try:
            return self._run(call, keywords, meter, insists)
        except Abandoned as why:
            raise Refused(self.abandoned(why)) from None

    def _run(self, call: Call, keywords: tuple[str, ...], meter: Meter, insists: bool) -> Any:
        linked = self._linked.setdefault((len(call), keywords), [])
        has_outgrown = False
        for program in linked:
            try:
                value = native.run(program, call, meter)
            except Misfit:
                continue
            except Outgrown:
                linked.remove(program)
                has_outgrown = True
                break
            if program is not linked[0]:
                linked[:] = [program, *(other for other in linked if other is not program)]
            return value
        while True:
            began = time.perf_counter()
            program = self.prepare(call, keywords, insists, has_outgrown)
            meter.compiled_in(time.perf_counter() - began)
            try:
                return native.run(program, call, meter)
            except Outgrown:
                has_outgrown = True
            except Misfit:
                raise Abandoned("its arguments changed while it was being compiled") from None
            linked.remove(program)

    def has_any(self, call: Call, keywords: tuple[str, ...]) -> bool:
        return bool(self._linked.get((len(call), keywords)))

    def prepare(self, call: Call, keywords: tuple[str, ...], insists: bool, has_outgrown: bool = False) -> Linked:
        began, classes = time.perf_counter(), tuple(map(type, call))
        until, digest = self._recent.get(classes, (0.0, ""))
        if began < until and not insists:
            raise Refused(self._refusals[digest])
        linked = self._linked.setdefault((len(call), keywords), [])
        survey = Survey(call[0], call[1:])
        identity = loading.fingerprint(survey, keywords)
        surveyed = time.perf_counter()
        if len({program.digest for program in linked} | {identity.digest}) > MOST_PROGRAMS:
            cause = f"it has been called with more than {MOST_PROGRAMS} sets of types"
            self._refusals[identity.digest] = self._because(cause, "pass the same kinds of value each time")
        if identity.digest not in self._refusals:
            result = loading.load(survey, keywords, identity, has_outgrown)
            if isinstance(result, loading.Compiled):
                linked.insert(0, Linked(result, survey, identity.digest))
                del linked[MOST_PROGRAMS:]
                return linked[0]
            self._refusals[identity.digest] = result
        self._recent[classes] = time.perf_counter() + PATIENCE * (surveyed - began), identity.digest
        raise Refused(self._refusals[identity.digest])

    def abandoned(self, why: Abandoned) -> list[Obstacle]:
        return self._because(str(why), "avoid that, or call the function without clew.fast")

    def _because(self, cause: str, fix: str) -> list[Obstacle]:
        return [Obstacle(Line(self._code, self._code.co_firstlineno), cause, fix)]


def programs_of(code: CodeType) -> Programs:
    return _programs_of(code, id(code))  # equal code may be from another file


@lru_cache(256)
def _programs_of(code: CodeType, _: int) -> Programs:
    return Programs(code)
