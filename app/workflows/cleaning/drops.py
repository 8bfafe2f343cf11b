"""The drops that cleaning proposes in a take's speech, with their edges placed by the sound."""

from collections.abc import Iterator

from app.edit.moments import Blemish, Cleanup
from app.edit.weights import speech as weights
from app.workflows.cleaning.fillers import fillers
from app.workflows.cleaning.fluffs import fluffs
from app.workflows.cleaning.talk import Talk
from inference.speech.voice import TICKS_A_SECOND


def spoken_cleanups(talk: Talk) -> Iterator[Cleanup]:
    found = fillers(talk)
    for index, ticks in found.items():
        if ticks:
            text = talk.words[index].text.strip(" ,.")
            yield _cleanup(talk, Blemish.FILLER, f"A filler: “{text}”" if text else "A hesitation.", ticks)
    for words, reason in fluffs(talk, set(found)):
        for ticks in _parts(talk, words, set(found)):
            yield _cleanup(talk, Blemish.FLUFF, reason, ticks)


def _parts(talk: Talk, words: range, hesitations: set[int]) -> Iterator[range]:
    """The ticks of the words, less any speech that was not understood, and any pause, which may hold work."""

    def is_unknown(index: int) -> bool:
        return not talk.said[index].text and index not in hesitations

    first = words.start
    for end in range(words.start + 1, words.stop + 1):
        is_pause = len(talk.silences[end]) >= weights.LONG_PAUSE_SECONDS * TICKS_A_SECOND
        if end == words.stop or is_pause or is_unknown(end) or is_unknown(end - 1):
            if not is_unknown(first) and talk.can_cut_before(first) and talk.can_cut_before(end):
                yield range(talk.silences[first].stop, talk.silences[end].start)
            first = end


def _cleanup(talk: Talk, kind: Blemish, reason: str, ticks: range) -> Cleanup:
    """Of the silence on each side, a little stays. A long one is left to be judged as a pause."""
    reach, seconds = round(weights.LONG_PAUSE_SECONDS * TICKS_A_SECOND), talk.take.seconds
    sides = (
        talk.sounding[max(ticks.start - reach, 0) : ticks.start][::-1],
        talk.sounding[ticks.stop :][:reach],
    )
    before, after = ((int(side.argmax()) if side.any() else len(side)) / TICKS_A_SECOND for side in sides)
    kept_before, kept_after = weights.AFTER_WORD_SECONDS, weights.BEFORE_WORD_SECONDS
    if kind is Blemish.FLUFF:  # The line starts afresh, as after a breath.
        kept_before = weights.PAUSE_AFTER_SPEECH_SECONDS
    # Where one side has little silence to give, the other makes up for it.
    kept_before, kept_after = (
        kept_before + max(kept_after - after, 0),
        kept_after + max(kept_before - before, 0),
    )

    def taken(silence: float, kept: float) -> float:
        is_long = silence >= reach / TICKS_A_SECOND
        return (
            weights.BESIDE_DROP_SECONDS
            if is_long
            else max(silence - kept, min(silence / 3, 1 / TICKS_A_SECOND))
        )

    start, end = seconds(ticks.start), seconds(ticks.stop)
    span = start - taken(before, kept_before), end + taken(after, kept_after)
    return Cleanup.rounded(kind, reason, span, (start, end), (start - before, end + after))
