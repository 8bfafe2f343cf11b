"""The words spoken in the footage, from a transcript or by speech recognition."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from statistics import fmean

from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress
from app.edit.curves import Curves, Score
from app.edit.project import Project, SoundSource, Timeline, Word
from app.edit.take import Camera, Clip, MediaFile, Picture
from app.edit.words import with_corrections, with_speakers
from app.workflows.analysis.listening import Listener, TakeSpeech
from app.workflows.analysis.transcripts import read_transcript

_RECOGNISED_SHARE = 0.9


def narration(project: Project, transcript: Path | None, *, on_progress: OnProgress) -> tuple[Word, ...]:
    """From the transcript if there is one, and otherwise by speech recognition of the project's mix.

    Recognition keeps the user's corrections. A transcript is the user's own text, so it replaces them.
    """
    if transcript:
        return with_speakers(read_transcript(transcript, float(project.take_duration)), project.mix)
    takes = Listener(on_progress).speech(project)
    # A corrected word that has since been muted must not live on in the captions.
    corrections = [
        word for word in project.words if word.corrected and any(t.is_audible(word) for t in takes)
    ]
    return with_speakers(with_corrections(words_of(takes), corrections), project.mix)


def with_words_if_possible(project: Project, on_progress: OnProgress) -> Project:
    """A cut can do without words, so a model that cannot be had is only announced."""
    try:
        return replace(project, words=narration(project, None, on_progress=on_progress))
    except ModelError as error:
        on_progress(Notice(f"{error} This cut is made without the words, and no speech is cut."))
        return project


def with_words_of_new_mix(project: Project, before: Project, on_progress: OnProgress) -> Project:
    """Recognised words follow the mix. A transcript's stay, and only their speakers change."""
    earlier = Listener(on_progress).speech_if_cached(before) if before.words else None
    if earlier and are_recognised(before.words, earlier):
        return with_words_if_possible(project, on_progress)
    return replace(project, words=with_speakers(project.words, project.mix))


def are_recognised(words: Sequence[Word], takes: Sequence[TakeSpeech]) -> bool:
    """As opposed to read from a transcript, which would not share recognition's times."""
    starts = {word.start for word in words_of(takes)}
    return fmean(word.corrected or word.start in starts for word in words) >= _RECOGNISED_SHARE


def file_words(media: MediaFile, listener: Listener) -> tuple[Word, ...]:
    """Of a file's first track, in source time."""
    return words_of(listener.speech(file_alone(media)))


def file_alone(media: MediaFile) -> Project:
    """Just enough of a project to hear the file."""
    # A take is where a camera has a picture, so a sound file is given one.
    picture = media.picture or Picture(0, 2, 2, Fraction(25))
    return Project(
        timeline=Timeline(picture.rate, picture.width, picture.height),
        cameras=(Camera("", (Clip(replace(media, picture=picture)),)),),
        sound=(SoundSource(""),),
        curves=Curves(Score(()), frozendict()),
    )


def words_of(takes: Sequence[TakeSpeech]) -> tuple[Word, ...]:
    return tuple(
        sorted((take.word(said) for take in takes for said in take.words), key=lambda word: word.start)
    )
