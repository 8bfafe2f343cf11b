"""The real command, with a fault planted in FFmpeg's demuxer once the export is under way."""

import signal
import subprocess
import sys

import pytest

from tests.fixtures import RELEASED

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only a forked worker inherits the fault")

PLANTED = """
import ctypes, glob, signal, sys, time
from app.base import activity
from app.cli.main import main
from app.media.reading import container

signal.signal(signal.SIGINT, signal.default_int_handler)  # A suite run in the background ignores it.
watched, activity.TIMEOUT_SECONDS = container._watched_packets, float(sys.argv.pop(1))

class Failing:
    def __init__(self, real):
        self.real, self.name, self.size = real, real.name, real.size

    def demux(self):
        if self.name.endswith("head.mp4") and glob.glob(".*.partial"):
            print("now", flush=True)
            FAULT
        yield from self.real.demux()

container._watched_packets = lambda real: watched(Failing(real))
main()
"""


def exporting(folder, fault, patience_seconds=600):
    (folder / "cut.mp4").write_text("an earlier export")
    arguments = ["export", RELEASED / "take.cutaway", "-o", "cut.mp4", "--overwrite", "--preset", "source"]
    command = [sys.executable, "-c", PLANTED.replace("FAULT", fault), str(patience_seconds), *arguments]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    ("fault", "patience_seconds", "words"),
    [("ctypes.string_at(0)", 600, "stopped unexpectedly"), ("time.sleep(600)", 2, "stopped answering")],
)
def test_a_crash_or_a_hang_names_the_file_and_leaves_nothing(
    tmp_path, cutaway_home, fault, patience_seconds, words
):
    said = (command := exporting(tmp_path, fault, patience_seconds)).communicate()[1].splitlines()[-1]
    assert command.returncode == 2 and words in said and "head.mp4" in said
    assert (
        list(tmp_path.iterdir()) == [tmp_path / "cut.mp4"]
        and (tmp_path / "cut.mp4").read_text() == "an earlier export"
    )
    assert ("Segmentation fault" if "ctypes" in fault else "hung") in (
        cutaway_home / "cutaway.log"
    ).read_text()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_no_worker_or_temporary_file_outlives_the_command(tmp_path, how):
    command = exporting(tmp_path, "time.sleep(600)")
    assert command.stdout.readline() == "now\n"
    command.send_signal(how)
    _, said = command.communicate()  # The worker holds these pipes too.
    assert command.returncode and "Traceback" not in said
    assert list(tmp_path.iterdir()) == [tmp_path / "cut.mp4"]
