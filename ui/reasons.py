"""Why cleaning took something out, in the few words that fit the transcript and the timeline."""

from app.edit.moments import Cleanup


def brief_reason(cleanup: Cleanup) -> str:
    """Its reason up to the first stop, such as "false start" or "pause of 2.4 s"."""
    return cleanup.reason.split(":")[0].split(", ")[0].removesuffix(".").removeprefix("A ")
