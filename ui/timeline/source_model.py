"""A project's mix as the spans that the sources' lanes draw. All are in take time."""

from dataclasses import dataclass

import numpy as np

from app.base.time import Span, merged
from app.edit.mix import Kind, Mix, Part, Source
from app.edit.mix_gains import Gains, take_gains
from app.edit.mixing import LEFT_OUT, fills
from app.edit.project import Project
from ui.timeline.spans import Spans


@dataclass(frozen=True)
class SourceModel:
    source: Source
    open: Spans
    notes: tuple[tuple[str, str, Spans], ...]  # A colour of the theme, what to say, and where.
    is_in_use: bool  # It is heard, or would be but for the user's settings, or has such settings.

    def note_at(self, take_time: float) -> str:
        return next(
            (text for _, text, spans in reversed(self.notes) if spans.within(take_time, take_time)), ""
        )


def source_models(project: Project) -> dict[int, SourceModel]:
    if not (mix := project.mix):
        return {}
    opened: dict[int, list[tuple[float, float]]] = {source.number: [] for source in mix.sources}
    for take in mix.takes:
        parts = {part.source: part for part in take.parts}
        for gains in take_gains(project, mix, take):
            opened[gains.source.number] += _open_stretches(gains, parts[gains.source.number], take.span)
    with_turns = {turn.source for take in mix.takes for turn in take.turns}
    notes = _notes(mix)
    return {
        source.number: SourceModel(
            source,
            Spans(*np.reshape(opened[source.number], (-1, 2)).T),
            tuple((*note, Spans.of(merged(spans))) for note, spans in notes[source.number].items()),
            bool(opened[source.number]) or source.number in with_turns or has_settings(source),
        )
        for source in mix.sources
    }


def has_settings(source: Source) -> bool:
    return source.muted or source.solo or bool(source.gain_db)


def _open_stretches(gains: Gains, part: Part, take: Span) -> list[tuple[float, float]]:
    """A microphone that is only turned down, between its wearer's turns, counts as closed."""
    is_open = gains.values > 0
    if part.rest_db is not None and part.rest_db < part.gain_db:
        is_open &= ~np.isclose(gains.values, 10 ** ((part.rest_db + gains.source.gain_db) / 20))
    edges = np.append(gains.starts + float(take.start), float(take.end))
    return list(zip(edges[:-1][is_open], edges[1:][is_open], strict=True))


def _notes(mix: Mix) -> dict[int, dict[tuple[str, str], list[Span]]]:
    notes: dict[int, dict[tuple[str, str], list[Span]]] = {source.number: {} for source in mix.sources}

    def note(source: int, colour: str, text: str, span: Span) -> None:
        notes[source].setdefault((colour, text), []).append(span)

    for take in mix.takes:
        for part in take.parts:
            if part.kind in (Kind.SILENT, Kind.UNSURE):
                note(part.source, "dim", f"Left out, since it {LEFT_OUT[part.kind]}", take.span)
    for fill in fills(mix):
        note(fill.absent, "playhead", "No sound", fill.span)
        note(fill.stand_in, "highlight", f"Stands in for {mix.source(fill.absent).label}", fill.span)
    for given in mix.given:
        note(given.source, "match", "Given to this source", given.span)
    return notes
