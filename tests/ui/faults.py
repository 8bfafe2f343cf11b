"""Faults and delays, for the window's other processes. The decoders fail on camera b, as FFmpeg might."""

import ctypes
import resource
import time

from app.workflows.runtime.jobs import Task
from ui.decoding.readers import Readers
from ui.tasks import FindTakes


class Crashing(Readers):
    def picture(self, wanted):
        if wanted.layer.camera.name == "b":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        return Readers.picture(self, wanted)


class FindTakesWhenTold(FindTakes):
    def run(self, send):
        while not self.paths[0].with_name("go on").exists():
            time.sleep(0.05)
        return super().run(send)


class Nothing(Task):
    def run(self, send):
        return None
