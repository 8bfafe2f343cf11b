"""What adding footage gives back. The window imports this without the workflow, which loads OpenCV."""

from dataclasses import dataclass

from app.edit.project import Project


@dataclass(frozen=True)
class Added:
    project: Project  # Equal to the one given, if nothing could be added.
    notes: tuple[str, ...]  # Sentences for the user: where each file went, or why it was not added.
