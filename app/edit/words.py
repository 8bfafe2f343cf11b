"""Finding and correcting words, and keeping the corrections when the words are recognised again."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import NamedTuple

from app.edit.mix import Mix, speaker_at
from app.edit.project import Project, Word

UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Scripts that put no space between words.
_SPACED_LETTER = rf"[^\W{UNSPACED}]"


class Match(NamedTuple):
    words: slice  # Of the project's.
    start: int  # In the text of those words, joined as they are.
    end: int


def find(
    words: Sequence[Word], text: str, *, match_case: bool = False, whole_words: bool = False
) -> list[Match]:
    """Every place where the text is said. A space in it also matches the punctuation between two words."""
    if not text.split():
        return []
    parts = (re.sub("['’]", "['’]", re.escape(part)) for part in text.split())
    pattern = r"[^\w\s]*\s+[^\w\s]*".join(parts)
    if whole_words and not _is_unspaced(text):
        pattern = rf"(?<!{_SPACED_LETTER}){pattern}(?!{_SPACED_LETTER})"
    starts, matches = [0, *accumulate(len(word.text) for word in words)], []
    for found in re.finditer(pattern, _joined(words), 0 if match_case else re.IGNORECASE):
        first, end = bisect_right(starts, found.start()) - 1, bisect_left(starts, found.end())
        matches.append(Match(slice(first, end), found.start() - starts[first], found.end() - starts[first]))
    return matches


def replace_matches(project: Project, matches: Iterable[Match], text: str) -> Project:
    """Put the text in place of each match from `find`. The punctuation around a match stays."""
    groups: list[list[Match]] = []  # Matches that share a word are replaced together.
    for match in sorted(matches, key=lambda match: (match.words.start, match.start)):
        if not groups or groups[-1][-1].words.stop <= match.words.start:
            groups.append([])
        groups[-1].append(match)
    words = list(project.words)
    for group in reversed(groups):
        which = slice(group[0].words.start, group[-1].words.stop)
        said = _joined(words[which])
        for match in reversed(group):
            before = len(_joined(words[which.start : match.words.start]))
            said = said[: before + match.start] + text + said[before + match.end :]
        words[which] = _retyped(words[which], said)
    return replace(project, words=tuple(words)) if groups else project


def correct_words(project: Project, which: slice, text: str) -> Project:
    """Replace some words with `text`. The new words share the time of the old."""
    words = list(project.words)
    words[which] = _retyped(words[which], text)
    return replace(project, words=tuple(words))


def with_corrections(recognised: Sequence[Word], earlier: Sequence[Word]) -> tuple[Word, ...]:
    """The recognised words, with the corrected ones among `earlier` in place of those said at their time."""
    corrected = [word for word in earlier if word.corrected]
    starts = [word.start for word in corrected]

    def is_replaced(word: Word) -> bool:
        near = corrected[max(bisect_right(starts, word.start) - 1, 0) : bisect_right(starts, word.end)]
        return any(
            one.start <= _middle(word) <= one.end or word.start <= _middle(one) < word.end for one in near
        )

    kept = (word for word in recognised if not is_replaced(word))
    return tuple(sorted([*kept, *corrected], key=lambda word: word.start))


def with_speakers(words: Sequence[Word], mix: Mix | None) -> tuple[Word, ...]:
    """A word that falls outside every turn goes to whoever says the rest of its sentence."""
    speakers = [speaker_at(mix, _middle(word)) for word in words]
    sentences = accumulate((word.ends_sentence for word in words), initial=0)
    for _, group in groupby(zip(range(len(words)), sentences, strict=False), lambda pair: pair[1]):
        indices = [index for index, _ in group]
        if len(named := {speakers[index] for index in indices} - {""}) == 1:
            speakers[indices[0] : indices[-1] + 1] = [*named] * len(indices)
    return tuple(
        word if word.speaker == speaker else replace(word, speaker=speaker)
        for word, speaker in zip(words, speakers, strict=True)
    )


def _retyped(old: Sequence[Word], text: str) -> list[Word]:
    """Deleted words leave one with no text, which keeps recognition from bringing them back."""
    lead = " " * _joined(old).startswith(" ") if _joined(old) else " " * (not _is_unspaced(text))
    texts = [(" " if index else lead) + word for index, word in enumerate(text.split())] or [""]
    if len(texts) == len(old):
        pairs = zip(old, texts, strict=True)
        return [was if was.text == new else replace(was, text=new, corrected=True) for was, new in pairs]
    start, each = old[0].start, (old[-1].end - old[0].start) / len(texts)
    return [
        Word(start + each * index, start + each * (index + 1), new, old[0].speaker, corrected=True)
        for index, new in enumerate(texts)
    ]


def _is_unspaced(text: str) -> bool:
    return bool(re.match(f"[{UNSPACED}]", text.strip()))


def _joined(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words)


def _middle(word: Word) -> float:
    return (word.start + word.end) / 2
