import os
import signal
import sys
import threading
import time

from app.base import activity
from app.base.files import replacing
from app.base.progress import Progress
from app.workflows.runtime.jobs import Failed, Finished, Job, Task, idle_worker


class Call(Task):
    def __init__(self, function, *arguments):
        self.function, self.arguments = function, arguments

    def run(self, send):
        return self.function(*self.arguments, on_progress=send)


def add(one, two, *, on_progress):
    on_progress(Progress("Adding", 0.5))
    return one + two


def write_and_then(path, fate, *, on_progress):
    with replacing(path) as partial:
        partial.write_text("half of it")
        on_progress(Progress("Writing", 0.5))
        os.kill(os.getpid(), signal.SIGKILL) if fate == "die" else time.sleep(600)


def test_a_job_reports_and_answers():
    assert list(Job(Call(add, 2, 3)).events()) == [Progress("Adding", 0.5), Finished(5)]


def imports_unasked(*, on_progress):
    for thread in threading.enumerate():
        if thread.name == "importing":
            thread.join()
    return "transformers" in sys.modules


def test_only_a_warm_worker_imports_the_models_by_itself():
    call = Call(imports_unasked)
    assert list(Job(call, idle_worker(warm=True)).events()) == [Finished(True)]
    assert list(Job(call).events()) == [Finished(False)]


def test_a_worker_that_dies_or_is_cancelled_leaves_the_earlier_file_and_nothing_else(tmp_path):
    (path := tmp_path / "cut.mp4").write_text("an earlier export")
    *_, last = Job(Call(write_and_then, path, "die")).events()
    assert isinstance(last, Failed) and "stopped unexpectedly" in last.message

    job = Job(Call(write_and_then, path, "hang"))
    events = job.events()
    assert next(events) == Progress("Writing", 0.5)
    job.cancel()
    assert list(events) == []
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "an earlier export"


def decode(path, calls, seconds, *, on_progress):
    activity.TIMEOUT_SECONDS = 0.6
    for _ in range(calls):
        with activity.decoding(path):
            time.sleep(seconds)
    time.sleep(1.5 * (calls > 1))  # As a model takes its time, outside any decoder.


def test_a_decoder_that_hangs_is_ended_and_named_but_slow_work_is_not(tmp_path):
    stuck, slow = (Job(Call(decode, tmp_path / "寿司.mp4", *pace)) for pace in [(1, 600), (30, 0.05)])
    assert list(slow.events()) == [Finished(None)]
    (failure,) = stuck.events()
    assert "寿司.mp4 stopped answering" in failure.message


def unpicklable(*, on_progress):
    return b"a" * 10**6, threading.Lock()


def test_a_result_that_cannot_be_sent_is_a_failure_with_its_traceback():
    (failure,) = Job(Call(unpicklable)).events()
    assert "a fault of its own" in failure.message and "pickle" in failure.details
