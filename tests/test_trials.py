"""The first few cases of each trial. They run in a process of their own, since they fork."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the trials need Linux")


def run(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", *map(str, arguments)],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("trial", "cases"),
    [pytest.param("kills", 5, marks=pytest.mark.slow), ("media", 10), ("readers", 480), ("transcripts", 300)],
)
def test_a_sample_of_the_trial_finds_no_fault(trial, cases):
    assert f"{cases} cases, 0 faults" in run("benchmarks.trials", trial, "--cases", cases)


def test_what_is_past_a_limit_is_refused_by_name_under_a_cap_on_memory():
    assert run("benchmarks.trials.limits", "--refusals").count("refused") == 12
