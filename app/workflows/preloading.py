"""Importing the models' libraries, which takes seconds, beside other work or ahead of it."""

import gc
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from app.base.contents import was_read_whole
from app.base.errors import CutawayError
lazy from app.workflows.importing.cards import first_video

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


def import_models_if_new(paths: Sequence[Path]) -> None:
    """While the footage is listed and synced. Footage that was cut before may need no model."""
    with suppress(CutawayError):  # That is for the listing to report.
        if (media := first_video(paths)) and not was_read_whole(media.identity):
            import_models_beside()
