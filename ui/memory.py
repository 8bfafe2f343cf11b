"""Handing freed memory back to the system."""

import ctypes
import sys
import threading
import time
from functools import cache

_EVERY_SECONDS = 3


@cache
def keep_trimming() -> None:
    """glibc keeps each thread's freed pictures for that thread, which adds up to hundreds of MB.

    Trimming covers the whole process, so only the first call starts a thread.
    """
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):

        def trim_forever() -> None:
            while True:
                time.sleep(_EVERY_SECONDS)
                trim(0)

        threading.Thread(target=trim_forever, name="memory", daemon=True).start()
