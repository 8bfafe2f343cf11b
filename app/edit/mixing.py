"""What the user can do to the sound mix, and what Cutaway has to say about it."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

from app.base.errors import EditError
from app.base.time import Span, clock_text, merged
from app.edit.mix import GAIN_RANGE_DB, Given, Kind, Mix
from app.edit.project import Project, SoundSource

_ONE_FAILURE_SECONDS = Fraction(5)  # A stand-in is open only while the missing voice speaks.
_MOST_LISTED = 4
LEFT_OUT = frozendict(
    {Kind.SILENT: "is silent, or holds only noise", Kind.UNSURE: "could not be synced with the others"}
)


class Fill(NamedTuple):
    span: Span  # In take time.
    absent: int  # Sources' numbers.
    stand_in: int


def set_muted(project: Project, source: int, muted: bool) -> Project:
    """A person's own microphone is then silent. For one that heard the room, the next best stands in."""
    return _with_source(project, source, muted=muted)


def set_solo(project: Project, source: int, solo: bool) -> Project:
    """While any source is in solo, only those are heard, each throughout. That holds for the export too."""
    return _with_source(project, source, solo=solo)


def without_solo(project: Project) -> Project:
    return with_solos(project, ())


def with_solos(project: Project, sources: Collection[int]) -> Project:
    """Just those are in solo."""
    if not project.mix or solos(project) == set(sources):
        return project
    changed = tuple(replace(one, solo=one.number in sources) for one in project.mix.sources)
    return replace(project, mix=replace(project.mix, sources=changed))


def solos(project: Project) -> set[int]:
    return {one.number for one in project.mix.sources if one.solo} if project.mix else set()


def solo_warning(project: Project) -> str:
    """Empty unless a source is in solo."""
    labels = [one.label for one in project.mix.sources if one.solo] if project.mix else []
    return f"Solo is on, so only {' and '.join(labels)} can be heard, in an export too." * bool(labels)


def set_gain(project: Project, source: int, gain_db: float) -> Project:
    least, most = GAIN_RANGE_DB
    if not least <= gain_db <= most:
        raise EditError(f"A source's gain must be from {least:g} to {most:g} dB, and is {gain_db:g}.")
    return _with_source(project, source, gain_db=gain_db)


def name_speaker(project: Project, speaker: str, name: str) -> Project:
    """`speaker` is an id, as a word has it. An empty name brings back such as "Speaker 2"."""
    return _with_source(project, int(speaker) if speaker.isdecimal() else 0, speaker=" ".join(name.split()))


def give_range(project: Project, span: Span, source: int | None) -> Project:
    """Hear only that source in a span of take time, wherever it is rolling. None gives it back to the mix."""
    mix = _mix_with(project, source)
    added = []
    if source is not None:
        clips = project.camera(mix.source(source).camera).clips
        rolling = merged(clip.span for clip in clips if clip.media.tracks)
        added = [Given(part, source) for whole in rolling if (part := whole.overlap(span))]
        if not added:
            raise EditError(f"{mix.source(source).label} is not rolling there. Choose another source.")
    freed = [one.span for one in added] or [span]
    kept = [Given(rest, one.source) for one in mix.given for rest in one.span.without(freed)]
    return replace(project, mix=replace(mix, given=tuple(sorted([*kept, *added], key=lambda one: one.span))))


def with_camera_renamed(mix: Mix | None, old: str, new: str) -> Mix | None:
    return mix and replace(
        mix, sources=tuple(replace(one, camera=new) if one.camera == old else one for one in mix.sources)
    )


def heard_alone(project: Project) -> SoundSource | None:
    """The one track that the user asked for, or that a project without a mix has for its master."""
    if project.mix is None:
        return next(iter(project.sound), None)
    return next((SoundSource(one.camera, one.track) for one in project.mix.sources if one.chosen), None)


def fills(mix: Mix) -> list[Fill]:
    """Where one source stands in for another, in take order."""
    spans: dict[tuple[int, int], list[Span]] = {}
    for take in mix.takes:
        for turn in (turn for turn in take.turns if turn.stands_in_for):
            span = Span(Fraction(turn.start), Fraction(turn.end)).moved(take.span.start)
            spans.setdefault((turn.stands_in_for, turn.source), []).append(span)
    return sorted(
        Fill(span, *pair)
        for pair, row in spans.items()
        for span in merged(row, bridging=_ONE_FAILURE_SECONDS)
    )


def notices(project: Project) -> list[str]:
    """A sentence for each thing about the sound that the user would not expect."""
    if not (mix := project.mix):
        return []
    said = []
    if mix.speakers:
        labels = ", ".join(mix.source(int(speaker)).label.replace(",", "") for speaker in mix.speakers)
        said.append(f"Each person is heard on their own microphone, at one level: {labels}.")
    filled: dict[tuple[int, int], list[Span]] = {}
    for fill in fills(mix):
        filled.setdefault((fill.absent, fill.stand_in), []).append(fill.span)
    for (absent, stand_in), spans in filled.items():
        labels = f"{mix.source(absent).label} has no sound {_where(spans)}, so {mix.source(stand_in).label}"
        said.append(f"{labels} fills in.")
    for source in mix.sources:
        for kind, reason in LEFT_OUT.items():
            found = [
                t.span for t in mix.takes if any((p.source, p.kind) == (source.number, kind) for p in t.parts)
            ]
            if found and len(mix.sources) > 1:
                where = f" {_where(merged(found))}" * (len(found) < len(mix.takes))
                said.append(f"{source.label} {reason}{where}, and is left out of the mix.")
    return said


def _where(spans: list[Span]) -> str:
    listed = [f"from {clock_text(span.start)} to {clock_text(span.end)}" for span in spans[:_MOST_LISTED]]
    more = [f"in {len(spans) - _MOST_LISTED} more places"] * (len(spans) > _MOST_LISTED)
    return " and ".join(listed + more)


def _mix_with(project: Project, source: int | None) -> Mix:
    if project.mix is None:
        raise EditError("This project hears one source at a time. Mix its microphones first.")
    if source is not None and all(one.number != source for one in project.mix.sources):
        raise EditError("That source is no longer in the project.")
    return project.mix


def _with_source(project: Project, source: int, **settings: Any) -> Project:
    mix = _mix_with(project, source)
    sources = tuple(replace(one, **settings) if one.number == source else one for one in mix.sources)
    return replace(project, mix=replace(mix, sources=sources))
