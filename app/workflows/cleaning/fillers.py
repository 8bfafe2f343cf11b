"""Finding fillers: those that Whisper writes down, takes for a word, or omits."""

import numpy as np
lazy from scipy.signal import find_peaks

from app.edit.weights import speech as weights
from app.workflows.cleaning import vocabulary
from app.workflows.cleaning.talk import Talk
from inference.speech.voice import TICKS_A_SECOND

_OPEN_BANDS = slice(1, 4)  # Of `Voice.shape_db`. They are strong when the mouth is open.


def fillers(talk: Talk) -> dict[int, range | None]:
    """The ticks of each, by its index among the talk's words. None if it cannot be cut out."""
    found: dict[int, range | None] = {}
    for index, said in enumerate(talk.said):
        if vocabulary.is_filler(said.text, said.language):
            ticks = range(_edge(talk, index, -1), _edge(talk, index, 1))
            found[index] = ticks if _is_one_syllable(talk, ticks) else None
        elif _may_be_misheard(talk, index) and talk.can_cut_before(index) and talk.can_cut_before(index + 1):
            ticks = range(talk.silences[index].stop, talk.silences[index + 1].start)
            if _is_one_syllable(talk, ticks) and _is_held_vowel(talk, ticks):
                found[index] = ticks
    return found


def _may_be_misheard(talk: Talk, index: int) -> bool:
    said, following = talk.said[index], talk.said[index + 1 : index + 2]
    if not said.text:  # A hesitation leads into words. Anything else may be a short answer that was missed.
        reach = weights.FILLER_BEFORE_WORDS_SECONDS * TICKS_A_SECOND
        return any(one.text and one.start - said.end < reach for one in following)
    if said.language != "en" or (plain := vocabulary.plain(said.text)) not in vocabulary.LIKE_A_FILLER:
        return False
    is_amid_sentence = index > 0 and not any(word.ends_sentence for word in talk.words[index - 1 : index + 1])
    is_unsure = said.log_probability < weights.UNSURE_WORD and plain not in vocabulary.DRAWN_OUT
    return said.hesitation >= weights.LIKELY_HESITATION or (is_amid_sentence and is_unsure)


def _edge(talk: Talk, index: int, direction: int) -> int:
    """Where a filler starts, or ends. If it runs into its neighbour, the answer leaves it no ticks."""
    said, side = talk.said[index], index + (direction > 0)
    if talk.can_cut_before(side):
        return talk.silences[side].start if direction > 0 else talk.silences[side].stop
    # With no silence, the voice must at least dip, and near to where Whisper puts the edge.
    level_db, periodicity = talk.take.voice.level_db, talk.take.voice.periodicity
    limit = talk.said[index + direction].peak if index + direction < len(talk.said) else len(level_db) - 1
    dip_db = level_db[said.start : max(said.end, said.peak + 1)].max() - weights.DIP_DB
    for tick in range(said.peak, limit, direction):
        has_faded = (
            periodicity[tick] < weights.VOICED_PERIODICITY or level_db[tick + direction] > level_db[tick]
        )
        if level_db[tick] < dip_db and has_faded:
            error = abs(tick - (said.end if direction > 0 else said.start)) / TICKS_A_SECOND
            if error <= weights.MOST_EDGE_ERROR_SECONDS:
                return tick + (direction < 0)
            break
    return -1 if direction > 0 else len(level_db)


def _is_one_syllable(talk: Talk, ticks: range) -> bool:
    """More would mean that a word has been taken along with it."""
    if not weights.SHORTEST_FILLER_SECONDS <= len(ticks) / TICKS_A_SECOND <= weights.LONGEST_FILLER_SECONDS:
        return False
    level_db = np.convolve(talk.take.voice.level_db[ticks], np.ones(3) / 3, "valid")
    padded = np.pad(level_db, 1, constant_values=level_db.min() - weights.SYLLABLE_DB)
    syllables, _ = find_peaks(padded, height=level_db.max() - weights.DIP_DB, prominence=weights.SYLLABLE_DB)
    return len(syllables) == 1


def _is_held_vowel(talk: Talk, ticks: range) -> bool:
    """The mouth stays as it is, or closes for an "m". In "yeah" or "no" it opens."""
    voice = talk.take.voice
    strong = np.array(ticks)[voice.level_db[ticks] > voice.level_db[ticks].max() - weights.DIP_DB]
    if len(strong) < weights.HELD_SECONDS * TICKS_A_SECOND:
        return False
    shape_db, third = voice.shape_db[strong], len(strong) // 3
    openness_db = shape_db[:, _OPEN_BANDS].max(axis=1)
    return bool(
        (voice.periodicity[strong] > weights.VOICED_PERIODICITY).mean() >= weights.HELD_VOICED_SHARE
        and np.abs(shape_db - np.median(shape_db, axis=0)).mean() <= weights.HELD_SHAPE_DB
        and openness_db[third:].mean() - openness_db[:third].mean() <= weights.HELD_OPENING_DB
    )
