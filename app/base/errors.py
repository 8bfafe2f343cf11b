"""Errors that a user can put right. Each message names the file and the remedy."""


class CutawayError(Exception):
    """Shown as it is: exit 2 in a terminal, a dialog in the window."""


class MediaError(CutawayError):
    """A source file cannot be read."""


class SyncError(CutawayError):
    """There is too little evidence to line the sources up."""


class ModelError(CutawayError):
    """A model cannot be fetched or loaded."""


class ProjectError(CutawayError):
    """A project file cannot be read."""


class EditError(CutawayError):
    """An edit cannot be made. The project stays as it was."""


class OutputError(CutawayError):
    """A file cannot be written where it was asked for."""


class NameTakenError(OutputError):
    """A file was finished but could not take its name. The message says where it is instead."""


def unexpected_error_message(error: BaseException) -> str:
    """For any error that is not a `CutawayError`, and so is a bug."""
    return f"Cutaway met a fault of its own ({error}). Your edit is unharmed."
