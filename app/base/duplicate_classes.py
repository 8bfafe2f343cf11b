"""Hiding a harmless macOS warning about duplicate Objective-C classes.

The wheels of PyAV and OpenCV each carry FFmpeg's libavdevice, and macOS warns, as the second loads, that two
Objective-C classes are defined twice. They serve only to record from a camera or a microphone, which Cutaway
never does. Neither wheel loads without the library, and the warning has no switch.
"""

import os
import re
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_PACKAGES = "av", "cv2"
_WARNING = re.compile(
    rb"^objc\[\d+\]: Class AVF(?:Frame|Audio)Receiver is implemented in both .*libavdevice.*\n", re.MULTILINE
)
_STDERR = 2


def hide_libavdevice_warning() -> None:
    """Call it before the second of the packages is imported."""
    if sys.platform == "darwin":
        sys.meta_path.insert(0, _Finder())


class _Finder:
    def __init__(self) -> None:
        self._lock = threading.RLock()  # Threads share standard error, and each may import one package.

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _PACKAGES else None
        if spec is None or not isinstance(spec.loader, SourceFileLoader):
            return None
        spec.loader = _Loader(name, spec.loader.path, self._lock)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, lock: threading.RLock) -> None:
        super().__init__(name, path)
        self._lock = lock

    def exec_module(self, module: ModuleType) -> None:
        with self._lock, ExitStack() as stack:
            with suppress(OSError):  # With no temporary folder, the warning shows.
                stack.enter_context(_stderr_without_the_warning())
            super().exec_module(module)


@contextmanager
def _stderr_without_the_warning() -> Iterator[None]:
    """Everything else that is written meanwhile is passed on at the end."""
    with tempfile.TemporaryFile() as held, os.fdopen(os.dup(_STDERR), "wb") as real:
        os.dup2(held.fileno(), _STDERR)
        try:
            yield
        finally:
            os.dup2(real.fileno(), _STDERR)
            held.seek(0)
            real.write(_WARNING.sub(b"", held.read()))
