"""Faults and delays, for the window's other processes. The decoders fail on camera b, as FFmpeg might."""

import ctypes
import resource
import time

from app.workflows.importing.takes import find_takes
from ui.decoding.readers import Readers


class Crashing(Readers):
    def picture(self, wanted):
        if wanted.layer.camera.name == "b":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        return Readers.picture(self, wanted)


def find_takes_when_told(paths, order, *, on_progress):
    while not paths[0].with_name("go on").exists():
        time.sleep(0.05)
    return find_takes(paths, order, on_progress=on_progress)
