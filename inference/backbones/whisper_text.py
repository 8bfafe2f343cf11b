"""Whisper's text as it grows: keeping it out of loops, and placing its tokens in time."""

from dataclasses import dataclass, field

import numpy as np

from inference.arrays import FloatArray

_LONGEST_LOOP_TOKENS, _MOST_LOOPS = 20, 2


@dataclass
class Text:
    """One sound's tokens so far, and how sure the model was of each."""

    end_token: int
    most_tokens: float
    tokens: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)
    hesitations: list[float] = field(default_factory=list)
    loops: int = 0

    def extend(self, best_two: list[int], log_probabilities: list[float]) -> bool:
        """Takes the best token, or the second where the best would loop. False once the text has ended."""
        choice = int(_would_loop([*self.tokens, best_two[0]]))
        self.loops += choice
        self.log_probabilities.append(log_probabilities[choice])
        if best_two[choice] == self.end_token or self.has_looped:
            return False
        self.tokens.append(best_two[choice])
        return True

    @property
    def has_looped(self) -> bool:
        return self.loops > _MOST_LOOPS or len(self.tokens) > self.most_tokens


def _would_loop(tokens: list[int]) -> bool:
    """Whether the last token starts a phrase for the fourth time running, as greedy decoding can."""
    return any(
        tokens[-2 * length - 1 :] == tokens[-3 * length - 1 : -length]
        for length in range(1, min(_LONGEST_LOOP_TOKENS, (len(tokens) - 1) // 3) + 1)
    )


def aligned(weights: FloatArray) -> list[int]:
    """The tick at which each token starts, on the best path that takes the tokens in order."""
    match = ((weights - weights.mean(1, keepdims=True)) / (weights.std(1, keepdims=True) + 1e-9)).mean(0)
    so_far = np.pad(match.cumsum(axis=1, dtype=np.float64), ((0, 0), (1, 0)))
    best, entries = so_far[0], []
    for row in so_far[1:]:
        entries.append(best - row)
        best = np.maximum.accumulate(entries[-1]) + row
    starts = [match.shape[1]]
    for entry in reversed(entries):
        starts.append(int(entry[: starts[-1] + 1].argmax()))
    return [0, *starts[:0:-1]]
