"""Listening to a project for what tightening and cleaning need, as far as the models can be had."""

from collections.abc import Sequence
from typing import NamedTuple

from app.base.errors import ModelError
from app.base.progress import Notice, OnProgress
from app.edit.moments import Cleanup
from app.edit.project import Project
from app.workflows.analysis.listening import Listener, TakeSpeech
from app.workflows.cleaning.drops import spoken_cleanups
from app.workflows.cleaning.talk import Talk


class SpeechEvidence(NamedTuple):
    takes: Sequence[TakeSpeech] = ()
    cleanups: Sequence[Cleanup] | None = None  # Fillers and fluffs. None if cleaning has nothing to go by.


def speech_evidence(project: Project, on_progress: OnProgress) -> SpeechEvidence:
    """Where the words were recognised anyway, cleaning is worked out too, so that its switch is instant.

    A transcript is no help: it leaves out the stumbles, and its times are rough.
    """
    listener, taste = Listener(on_progress), project.reel_taste
    try:
        takes = listener.speech_if_cached(project) if project.words or taste.clean else None
        if takes is None and taste.clean:
            takes = _speech_or_voices(listener, project, on_progress)
        if takes is None:
            return SpeechEvidence(listener.voices(project) if taste.tighten else ())
    except ModelError as error:
        on_progress(Notice(f"{error} Nothing is cleaned."))
        return SpeechEvidence()
    corrected = [word for word in project.words if word.corrected]
    talks = (Talk(take, corrected, project.mix) for take in takes if take.words)
    return SpeechEvidence(takes, [cleanup for talk in talks for cleanup in spoken_cleanups(talk)])


def _speech_or_voices(listener: Listener, project: Project, on_progress: OnProgress) -> list[TakeSpeech]:
    voices = listener.voices(project)
    try:
        return listener.speech(project)
    except ModelError as error:
        on_progress(Notice(f"{error} Until then, cleaning only shortens pauses."))
        return voices
