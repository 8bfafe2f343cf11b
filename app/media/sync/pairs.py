"""Decides, for each pair of recordings, whether their sound gives one answer."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from app.media.sync.correlate import MATCH_SCORE
from app.media.sync.findings import Doubt, Link, Pair
from app.media.sync.listen import WINDOW_SECONDS, Sound
from app.media.sync.match import Match, match, promising
from app.media.sync.rivals import choose, is_ruled_out
from app.media.sync.search import EXCERPT_SECONDS, Lead

_FALSE_LEADS = 12  # How many false leads are tried for each recording, plus one for each minute of it.
_SAME_SECONDS = 0.03


def follow(
    leads: Sequence[Lead], sounds: Mapping[int, Sound], on_fraction: Callable[[float], None]
) -> dict[Pair, list[Match]]:
    """Every distinct way in which each pair's sound matches."""
    matches: dict[Pair, list[Match]] = defaultdict(list)
    misses: Counter[int] = Counter()
    for done, lead in enumerate(leads):
        on_fraction(done / len(leads))
        a, b = (sounds[index] for index in lead.pair)
        known = matches.get(lead.pair, [])
        # Once a pair has a match, every lead that could contradict it is still checked.
        given_up = not known and misses[lead.pair[1]] > _FALSE_LEADS + b.seconds / 60
        time, half = lead.best_time, EXCERPT_SECONDS / 2
        if given_up or any(abs(m.line.lag(time) - lead.line.lag(time)) < 3 * _SAME_SECONDS for m in known):
            continue
        if any(is_ruled_out(a, b, m, lead.line, time) for m in known):
            continue
        found = match(a, b, lead.line) if promising(a, b, lead.line, time - half, time + half) else None
        if found is None or found.seconds < 1:
            misses[lead.pair[1]] += 1
        elif all(abs(m.line.lag(time) - found.line.lag(time)) > _SAME_SECONDS for m in known):
            matches[lead.pair].append(found)
    return dict(matches)


def settle(
    matches: Mapping[Pair, list[Match]], sounds: Mapping[int, Sound]
) -> tuple[list[Link], dict[Pair, Doubt]]:
    """A link for each pair with one answer, and a doubt for each of the others."""
    verdicts = {(a, b): choose(sounds[a], sounds[b], found) for (a, b), found in matches.items()}
    # Two clips that are shorter than a loop of music fit in only one way, which may be wrong. A longer
    # recording reveals the loop, so note which windows are known to repeat.
    repeating: dict[int, set[int]] = defaultdict(set)
    for pair, verdict in verdicts.items():
        for found in matches[pair] if verdict is Doubt.REPEATS else []:
            for index, windows in zip(pair, _windows(found), strict=True):
                repeating[index].update(windows[found.scores >= MATCH_SCORE].tolist())

    links, doubts = [], {}
    for pair, verdict in verdicts.items():
        if isinstance(verdict, Doubt):
            doubts[pair] = verdict
        elif len(matches[pair]) == 1 and _only_repeats(verdict, [repeating[index] for index in pair]):
            doubts[pair] = Doubt.REPEATS
        else:
            links.append(Link(pair, verdict.fit, verdict.seconds))
    return links, doubts


def _windows(found: Match) -> list[NDArray[np.integer]]:
    """The numbers of the windows, in a and in b."""
    moments = found.times + found.line.lag(found.times), found.times
    return [(times / WINDOW_SECONDS).astype(int) for times in moments]


def _only_repeats(found: Match, repeating: list[set[int]]) -> bool:
    """Whether nearly all that matches is, in both recordings, sound that is known to repeat."""
    matching = found.scores >= MATCH_SCORE
    return bool(matching.any()) and all(
        np.isin(windows[matching], list(known)).mean() > 0.7
        for windows, known in zip(_windows(found), repeating, strict=True)
    )
