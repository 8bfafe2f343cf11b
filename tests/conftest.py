import os
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, settings

if sys.platform == "linux":
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Two windows on one display would take the keyboard from each other."""
    for item in items:
        if "window" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("window"))


@pytest.fixture(scope="session", autouse=True)
def cutaway_home(tmp_path_factory):
    """No test touches the user's own cache, settings or models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUTAWAY_HOME", str(home := tmp_path_factory.mktemp("home")))
        yield home


@pytest.fixture
def cutaway(tmp_path):
    """Runs the command in a folder of its own, and checks its exit code."""

    def run(*arguments, code=0, **environment):
        command = [sys.executable, "-m", "app.cli.main", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr and "Warning: " not in done.stderr
        return done

    return run
