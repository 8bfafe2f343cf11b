"""Working out a project's mix, take by take."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from statistics import median

from app.base.progress import Notice, OnProgress, Progress
from app.base.time import Span
from app.edit.mix import Kind, Mix, Source, TakeMix
from app.edit.mix_gains import clips_with_sound
from app.edit.mixing import notices
from app.edit.project import Project, SoundSource
from app.edit.weights import sound as weights
from app.media.audio.take_sound import TakeSound
from app.workflows.analysis.sound import choose_sound, steps_of
from app.workflows.mixing.casting import cast
from app.workflows.mixing.likeness import Excerpts
from app.workflows.mixing.microphone import Address, Microphone
from app.workflows.mixing.take_mix import take_mix
from app.workflows.mixing.wiring import microphones_of


def with_mix(project: Project, on_progress: OnProgress, alone: SoundSource | None = None) -> Project:
    """Mixed afresh, keeping the user's settings. This is also how a project of format 1 gets a mix.

    `alone` asks for one track in place of the mix.
    """
    earlier = project.mix or Mix()
    sources = {(source.camera, source.track, source.channel): source for source in earlier.sources}

    def number(microphone: Microphone) -> int:
        unused = max((source.number for source in sources.values()), default=0) + 1
        return sources.setdefault(microphone.address, Source(unused, *microphone.address)).number

    def is_chosen(address: Address) -> bool:
        return alone is not None and address[:2] == (alone.camera, alone.track)

    takes, last_main = [], None
    with closing(TakeSound(project)) as sound:
        for span in project.takes.values():
            if not (microphones := microphones_in(project, span, on_progress)):
                continue
            for microphone in microphones:  # Numbered in the order of the cameras, and not by merit.
                number(microphone)
            merits = {
                one: one.merit_db + weights.SAME_AS_LAST_TAKE_BONUS_DB * (one.address == last_main)
                for one in microphones
            }
            chosen = [one for one in microphones if is_chosen(one.address)]
            found = cast(microphones, Excerpts(sound, span.start), merits.__getitem__, chosen)
            takes.append(take_mix(span, found, number))
            last_main = next(iter(found.kinds)).address
    used = {part.source for take in takes for part in take.parts}
    mix = Mix(
        tuple(
            replace(one, chosen=is_chosen(address)) for address, one in sources.items() if one.number in used
        ),
        tuple(_matched_to_others(take, takes) for take in takes),
        tuple(given for given in earlier.given if given.source in used),
    )
    return replace(project, mix=mix, sound=_main_sources(mix))


def with_sound_again(project: Project, on_progress: OnProgress, alone: SoundSource | None) -> Project:
    """After a change of the footage. A project of format 1 goes on hearing one source at a time."""
    if project.mix is None:
        return replace(project, sound=choose_sound(project.cameras, on_progress, alone))
    return with_mix(project, on_progress, alone)


def report_mix(project: Project, on_progress: OnProgress, *, since: Project | None = None) -> None:
    """Say what was filled in or left out, unless the earlier project had it too."""
    known = notices(since) if since else []
    for notice in notices(project):
        if notice not in known:
            on_progress(Notice(notice))


def microphones_in(project: Project, take: Span, on_progress: OnProgress) -> list[Microphone]:
    cameras = [
        replace(camera, clips=clips)
        for camera in project.cameras
        if (clips := tuple(clip for clip in clips_with_sound(camera, take) if _is_in(clip.span, take)))
    ]
    tracks = [(camera, track) for camera in cameras for track in range(camera.track_count)]
    microphones = []
    for done, (camera, track) in enumerate(tracks if steps_of(take) else ()):
        on_progress(
            Progress(
                "Listening", float((take.start + take.duration * done / len(tracks)) / project.take_duration)
            )
        )
        microphones += microphones_of(camera, track, steps_of(take))
    return microphones


def _is_in(clip: Span, take: Span) -> bool:
    """A take's ends are rounded to frames, so a sliver of the next take's clip may lie inside it."""
    shared = clip.overlap(take)
    return shared is not None and shared.duration > min(Fraction(1, 10), clip.duration / 2, take.duration / 2)


def _matched_to_others(take: TakeMix, takes: Sequence[TakeMix]) -> TakeMix:
    """Where the usual source misses a whole take, its stand-in keeps the gain that it has elsewhere."""
    main, present = take.parts[0], {part.source for part in take.parts if part.kind.can_stand_in}
    elsewhere = [
        part.gain_db
        for other in takes
        if other.parts[0].source not in present
        for part in other.parts[1:]
        if part.source == main.source and part.kind is Kind.ROOM
    ]
    if main.kind is not Kind.ROOM or not elsewhere:
        return take
    change = round(median(elsewhere) - main.gain_db, 1)
    return replace(
        take,
        parts=tuple(replace(part, gain_db=round(part.gain_db + change, 1)) for part in take.parts),
        turns=tuple(turn._replace(gain_db=round(turn.gain_db + change, 1)) for turn in take.turns),
    )


def _main_sources(mix: Mix) -> tuple[SoundSource, ...]:
    """Each device's best track, with those that are heard longest first."""
    seconds = dict.fromkeys((source.number for source in mix.sources), 0.0)
    for turn in (turn for take in mix.takes for turn in take.turns if not turn.stands_in_for):
        seconds[turn.source] += turn.end - turn.start
    parts = [part for take in mix.takes for part in take.parts]
    usable = [part for part in parts if part.kind not in (Kind.SILENT, Kind.UNSURE)] or parts[:1]
    best: dict[str, SoundSource] = {}
    for part in sorted(usable, key=lambda part: (not mix.source(part.source).chosen, -seconds[part.source])):
        source = mix.source(part.source)
        best.setdefault(source.camera, SoundSource(source.camera, source.track, part.gain_db))
    return tuple(best.values())
