"""Importing the models' libraries, which takes seconds, beside other work or ahead of it."""

import gc
import sys
import threading
from contextlib import suppress
from importlib import import_module

_PICTURE_MODEL = "inference.backbones.dinov2"  # The other models add little to what it imports.
_SWITCH_SECONDS = 0.0002
_importing = threading.Lock()


def import_models() -> None:
    """Returns once torch and transformers are imported, whichever thread began it."""
    with _importing:
        if _PICTURE_MODEL in sys.modules:
            return
        # A decoding thread asks for Python's lock after each call, and would wait 5 ms each time.
        usual_seconds = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.disable()  # Nearly all that an import makes is kept, so looking through it finds nothing.
        try:
            import_module(_PICTURE_MODEL)
        finally:
            gc.freeze()
            gc.enable()
            sys.setswitchinterval(usual_seconds)


def import_models_beside() -> None:
    """On another thread, so that this one can go on."""

    def quietly() -> None:
        with suppress(Exception):  # Whatever needs a model will meet the same error, and report it.
            import_models()

    threading.Thread(target=quietly, name="importing", daemon=True).start()
