"""Finding false starts and fluffed lines in the words, by the attempt that follows them.

Losing a wanted line is far worse than leaving a fluff, so a line goes only on some sign that it went wrong:
it was broken off, or the speaker said so.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from app.edit.weights import speech as weights
from app.edit.words import UNSPACED
from app.workflows.cleaning import vocabulary
from app.workflows.cleaning.talk import Talk

_BROKEN_OFF = ("-", "–", "—", "...", "…")
_COMMAS = tuple(",;:，、")
_LONGEST_REMARK_WORDS = 10


class Fluff(NamedTuple):
    words: range  # Of the talk's.
    reason: str


class _Sign(IntEnum):
    """What was said between two attempts, from the weakest sign of a fluff to the strongest."""

    NONE = 0
    HESITATION = 1
    RETRY = 2
    APOLOGY = 3
    RESTART = 4


@dataclass
class _Token:
    index: int
    plain: str
    speaker: str
    is_unsure: bool
    ends_sentence: bool
    is_broken_off: bool
    opens_clause: bool
    pause_before: float
    sign_before: _Sign


def fluffs(talk: Talk, fillers: set[int]) -> Iterator[Fluff]:
    """Working backwards, so that each attempt is compared with the last. `fillers` are words' indices."""
    tokens, remarks = _without_remarks(_tokens(talk, fillers))
    restart = len(tokens) - 1
    while restart > 0:
        following, remark = tokens[restart], remarks.get(tokens[restart].index)
        start = _attempt_start(talk, tokens, restart)
        if start is None:
            if remark and following.sign_before is _Sign.RESTART:
                yield Fluff(remark, f"A remark about starting again: “{talk.text(remark)}”")
            restart -= 1
            continue
        # What stood between the two attempts goes with the first.
        words = range(tokens[start].index, (remark.stop if remark else tokens[restart - 1].index + 1))
        kind = "A fluffed line" if remark or tokens[restart - 1].ends_sentence else "A false start"
        yield Fluff(words, f"{kind}, which is said again: “{talk.text(words)}”")
        remarks[following.index] = remarks.get(tokens[start].index, range(0))
        following.sign_before, following.pause_before = tokens[start].sign_before, tokens[start].pause_before
        following.opens_clause = tokens[start].opens_clause
        del tokens[start:restart]
        restart = start


def _tokens(talk: Talk, fillers: set[int]) -> list[_Token]:
    tokens: list[_Token] = []
    for index, word in enumerate(talk.words):
        if index in fillers or not (plain := vocabulary.plain(word.text)):
            continue
        before = talk.words[tokens[-1].index] if tokens else None
        pause = word.start - before.end if before else 0
        has_stop = not before or before.ends_sentence or before.text.endswith(_COMMAS + _BROKEN_OFF)
        is_broken_off = word.text.endswith(_BROKEN_OFF)
        tokens.append(
            _Token(
                index,
                plain,
                word.speaker,
                is_unsure=talk.said[index].log_probability < weights.UNSURE_WORD,
                ends_sentence=word.ends_sentence and not is_broken_off,
                is_broken_off=is_broken_off,
                opens_clause=has_stop or pause >= weights.CLAUSE_PAUSE_SECONDS,
                pause_before=pause,
                sign_before=_Sign.HESITATION if index - 1 in fillers else _Sign.NONE,
            )
        )
    return tokens


def _without_remarks(tokens: list[_Token]) -> tuple[list[_Token], dict[int, range]]:
    """The other tokens, and each remark's words by the index of the word that follows it."""
    rest, remarks, start = [], {}, 0
    while start < len(tokens):
        end, signs = _remark(tokens, start) if tokens[start].opens_clause else (start, set())
        if signs and end < len(tokens) and tokens[end].speaker == tokens[start].speaker:
            tokens[end].sign_before = _Sign.RESTART if {_Sign.RETRY, _Sign.APOLOGY} <= signs else max(signs)
            remarks[tokens[end].index] = range(tokens[start].index, tokens[end - 1].index + 1)
            start = end
        rest.append(tokens[start])
        start += 1
    return rest, remarks


def _remark(tokens: Sequence[_Token], start: int) -> tuple[int, set[_Sign]]:
    """Where a run of remarks ends, and their kinds. It must end a clause, unlike "start again here"."""
    kinds = {
        vocabulary.RESTART: _Sign.RESTART,
        vocabulary.RETRY: _Sign.RETRY,
        vocabulary.APOLOGY: _Sign.APOLOGY,
        vocabulary.ASIDE: _Sign.NONE,
    }
    found, signs, end = (start, set[_Sign]()), set[_Sign](), start
    while True:
        ahead = [token.plain for token in tokens[end : end + _LONGEST_REMARK_WORDS]]
        texts = ((count, " ".join(ahead[:count])) for count in range(len(ahead), 0, -1))
        matches = (
            (count, sign) for count, text in texts for one, sign in kinds.items() if one.fullmatch(text)
        )
        if not (match := next(matches, None)):
            return found
        end, signs = end + match[0], (signs | {match[1]}) - {_Sign.NONE}
        if end == len(tokens) or tokens[end].opens_clause:
            found = end, signs


def _attempt_start(talk: Talk, tokens: Sequence[_Token], restart: int) -> int | None:
    """Where an earlier attempt at the line that begins at `restart` began."""
    following, last = tokens[restart], tokens[restart - 1]
    is_remarked = following.sign_before >= _Sign.RETRY
    if not talk.can_cut_before(following.index):
        return None
    if following.pause_before > weights.LONGEST_PAUSE_BETWEEN_ATTEMPTS_SECONDS and not is_remarked:
        return None
    again, starts = tokens[restart : restart + 2 * weights.LONGEST_ATTEMPT_WORDS], []
    for start in range(restart - 1, max(restart - weights.LONGEST_ATTEMPT_WORDS, 0) - 1, -1):
        if tokens[start].speaker != following.speaker:
            break
        if talk.can_cut_before(tokens[start].index):
            starts.append(start)
        if tokens[start].sign_before >= _Sign.RETRY:
            break
    for start in starts:
        if _is_false_start(tokens[start:restart], again):
            return start
    if not is_remarked:
        return None
    likeness = {s: _likeness(tokens[s:restart], again) for s in starts if tokens[s].opens_clause}
    best = max(likeness, key=likeness.__getitem__, default=None)
    if best is not None and following.sign_before is _Sign.RETRY and likeness[best] == 1:
        return None  # "Let me say that again", and then the same words, is for emphasis.
    is_restart = following.sign_before is _Sign.RESTART
    least = weights.LIKENESS_AFTER_RESTART if is_restart else weights.LIKENESS_AFTER_APOLOGY
    if best is not None and likeness[best] >= least:
        return best
    is_unfinished = last.is_broken_off or last.plain in vocabulary.DANGLING
    return (
        next(iter(likeness), None) if is_unfinished and following.sign_before is not _Sign.APOLOGY else None
    )


def _is_false_start(attempt: Sequence[_Token], again: Sequence[_Token]) -> bool:
    """Whether the attempt is the beginning of what follows, and not a line in its own right."""
    opens_clause, sign, pause = attempt[0].opens_clause, again[0].sign_before, again[0].pause_before
    if len(attempt) == 1:
        word = attempt[0]
        is_stumble = word.plain == again[0].plain and word.plain in vocabulary.STUMBLED
        return (is_stumble and not word.ends_sentence) or _is_cut_short(word, again[0])
    if attempt[0].plain != again[0].plain:
        attempt, again = (one[one[0].plain in vocabulary.LEAD_INS :] for one in (attempt, again))
    count, last = len(attempt), attempt[-1]
    if not 1 < count <= len(again) or not all(map(_is_same_word, attempt[:-1], again, strict=False)):
        return False
    if sum(a.plain != b.plain for a, b in zip(attempt[:-1], again, strict=False)) > count // 3:
        return False
    words = count // 2 if re.match(f"[{UNSPACED}]", last.plain) else count
    is_unfinished = last.is_broken_off or last.plain in vocabulary.DANGLING
    if not _is_same_word(last, again[count - 1]):
        return _is_cut_short(last, again[count - 1]) or (
            is_unfinished and words > weights.LEAST_REPEATED_WORDS
        )
    if is_unfinished:
        return True
    rest = _rest_of_sentence(again[count - 1 :])
    is_clause = attempt[0].plain in vocabulary.SUBORDINATING
    if not rest or (rest[0].pause_before >= weights.CLAUSE_PAUSE_SECONDS and not is_clause):  # A whole line.
        is_retaken = sign is _Sign.HESITATION or pause >= weights.PAUSE_BEFORE_RETAKE_SECONDS
        return opens_clause and is_retaken and words >= weights.LEAST_RETAKEN_WORDS
    if last.plain in vocabulary.LINKING:
        return words >= weights.LEAST_REPEATED_WORDS or attempt[0].plain in vocabulary.LINKING
    if not opens_clause or any(token.plain in vocabulary.ONCE_MORE for token in rest[:4]):
        return False
    if last.ends_sentence and sign is _Sign.NONE:
        return words > weights.LEAST_REPEATED_WORDS <= len(rest)
    return words >= weights.LEAST_REPEATED_WORDS


def _rest_of_sentence(tokens: Sequence[_Token]) -> list[_Token]:
    """What follows the first token in its sentence."""
    rest = []
    for before, token in pairwise(tokens):
        if before.ends_sentence or token.pause_before >= weights.LONG_PAUSE_SECONDS:
            break
        rest.append(token)
    return rest


def _is_same_word(one: _Token, other: _Token) -> bool:
    """Allowing for Whisper, which may hear one word in two ways."""
    if one.plain == other.plain or {one.plain, other.plain} == {"a", "the"}:
        return True
    is_doubtful = (one.is_unsure or other.is_unsure) and (one.plain + other.plain).isalpha()
    return is_doubtful and SequenceMatcher(None, one.plain, other.plain).ratio() >= weights.ALIKE_SPELLING


def _is_cut_short(part: _Token, whole: _Token) -> bool:
    return part.is_broken_off and whole.plain.startswith(part.plain)


def _likeness(attempt: Sequence[_Token], again: Sequence[_Token]) -> float:
    """From 0 to 1: the share of its words that come again in order. One word in common counts for nothing."""
    words = [token.plain for token in attempt], [token.plain for token in again[: len(attempt) + 3]]
    blocks = SequenceMatcher(None, *words, autojunk=False).get_matching_blocks()
    shared = [word for block in blocks for word in words[0][block.a : block.a + block.size]]
    is_telling = len(shared) > 1 and (blocks[0][:2] == (0, 0) or set(shared) - vocabulary.LINKING)
    return len(shared) / len(attempt) if is_telling else 0
