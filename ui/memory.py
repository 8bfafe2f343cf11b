"""Handing freed memory back to the system."""

import ctypes
import sys
import threading
import time
from functools import cache

_EVERY_SECONDS = 3


@cache
def keep_trimming() -> None:
    """glibc keeps each thread's freed pictures for that thread, which adds up to hundreds of MB."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):

        def keep_on() -> None:
            while True:
                time.sleep(_EVERY_SECONDS)
                trim(0)

        threading.Thread(target=keep_on, name="memory", daemon=True).start()
