import pytest

from benchmarks.trials import edits


@pytest.mark.parametrize("seed", range(60))
def test_any_edits_leave_a_whole_project_whose_locks_hold_and_that_loads_as_saved(seed, tmp_path):
    assert edits.sequence(seed, tmp_path / "take.cutaway") == "every rule held at every step"
