"""Which language each phrase is in."""

import numpy as np

from inference.arrays import FloatArray

# Whisper's codes. Its largest models add Cantonese, which the others write down as Chinese.
_CODES = (
    "af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr "
    "ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc "
    "pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo zh"
)
LANGUAGES = tuple(_CODES.split())

# In log probability. With these, 3 s of plainly another language is enough, and a word or an accent is not.
_TOSS_UP, _MOST_LEAD = 1, 5
_SWITCH_COST = 5
_MOST_SECONDS = 5


def steadied(votes: FloatArray, seconds: FloatArray) -> list[int]:
    """The likeliest language for each phrase, given that people seldom change theirs.

    `votes` is (phrases, languages) of log probabilities, and `seconds` is how much speech each phrase holds.
    """
    behind = votes - votes.max(axis=1, keepdims=True)
    evidence = np.clip(behind + _TOSS_UP, -_MOST_LEAD, 0) + behind / 100  # The last part settles ties.
    totals = evidence * np.minimum(seconds, _MOST_SECONDS)[:, None]
    for index in range(1, len(totals)):
        totals[index] += np.maximum(totals[index - 1], totals[index - 1].max() - _SWITCH_COST)
    chosen = [int(totals[-1].argmax())]
    for row in totals[-2::-1]:
        chosen.append(chosen[-1] if row[chosen[-1]] >= row.max() - _SWITCH_COST else int(row.argmax()))
    return chosen[::-1]
