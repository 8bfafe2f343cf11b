"""Undo, as named snapshots of a frozen project."""

from app.edit.project import Project


class History:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._past: list[tuple[str, Project]] = []
        self._future: list[tuple[str, Project]] = []

    @property
    def undo_name(self) -> str | None:
        return self._past[-1][0] if self._past else None

    @property
    def redo_name(self) -> str | None:
        return self._future[-1][0] if self._future else None

    def commit(self, name: str, project: Project) -> None:
        """An edit that changes nothing leaves no step."""
        if project != self.project:
            self._past.append((name, self.project))
            self._future.clear()
            self.project = project

    def amend(self, project: Project) -> None:
        """Replace the result of the last step, without adding an undo step."""
        self.project = project

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[tuple[str, Project]], other: list[tuple[str, Project]]) -> None:
        if source:
            name, project = source.pop()
            other.append((name, self.project))
            self.project = project
