"""Importing the models' libraries, which takes seconds, in parallel with other work or ahead of it."""

import atexit
import gc
import sys
import threading
from contextlib import suppress
from importlib import import_module

_PICTURE_MODEL = "inference.backbones.dinov2"  # The other models add little to what it imports.
_SWITCH_SECONDS = 0.0002
_IMPORTING = threading.Lock()  # One for each process, like the imported modules that it guards.


def import_models() -> None:
    """Returns once torch and transformers are imported, whichever thread began it."""
    with _IMPORTING:
        if _PICTURE_MODEL in sys.modules:
            return
        # A decoding thread needs the GIL back after each call, and by default would wait 5 ms each time.
        usual_seconds = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.disable()  # Nearly all that an import makes is kept, so collecting would free nothing.
        try:
            import_module(_PICTURE_MODEL)
        finally:
            gc.freeze()
            atexit.register(gc.unfreeze)  # Or extension modules report what was never collected as leaks.
            gc.enable()
            sys.setswitchinterval(usual_seconds)


def import_models_beside() -> None:
    """Start the import on another thread, and return at once."""

    def quietly() -> None:
        with suppress(Exception):  # Whatever needs a model will meet the same error, and report it.
            import_models()

    threading.Thread(target=quietly, name="importing", daemon=True).start()
