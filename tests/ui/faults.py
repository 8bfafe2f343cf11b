"""Decoders that fail as FFmpeg might on a bad file, here on camera b. These run in the decoding process."""

import ctypes
import resource

from ui.decoding.readers import Readers


class Crashing(Readers):
    def picture(self, wanted):
        if wanted.layer.camera.name == "b":
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            ctypes.string_at(0)
        return Readers.picture(self, wanted)
