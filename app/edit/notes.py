"""What an edit did beyond what was asked, for a front end that wants to tell the user."""

from collections.abc import Generator
from contextlib import contextmanager
from contextvars import ContextVar

_COLLECTED: ContextVar[list[str] | None] = ContextVar("notes", default=None)


def note(sentence: str) -> None:
    """Does nothing unless a caller is collecting, so an edit stays a function from project to project."""
    if (notes := _COLLECTED.get()) is not None and sentence not in notes:
        notes.append(sentence)


@contextmanager
def collected_notes() -> Generator[list[str]]:
    notes: list[str] = []
    with _COLLECTED.set(notes):
        yield notes
