"""Random classes search alike compiled and interpreted, and automatic undo does what copying the state does."""

import pytest
from fuzzing import classes


@pytest.mark.parametrize("seed", range(20))
def test_automatic_undo_against_copying(seed):
    assert classes.against_copying(classes.program(seed)) is None


@pytest.mark.parametrize("seed", range(4))  # one for each goal
def test_compiled_against_interpreted(seed):
    assert classes.against_the_interpreter(classes.program(seed)) is None


def test_a_hook_may_name_what_clew_has_not_loaded_yet(python, tmp_path):
    (tmp_path / "masks.py").write_text(
        """
import clew
class Masks(clew.Problem):
    def options(self, depth): return clew.bits(5)
    def choose(self, depth, option): pass
    def complete(self, depth): return [depth].count(3)
print(clew.count(Masks(), compiled=True).solutions)
"""
    )
    assert python("masks.py").stdout == "8\n"
