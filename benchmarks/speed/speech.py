"""Speech recognition with word times, beside faster-whisper with the same model."""

import re
from pathlib import Path

import numpy as np
import pysubs2

from benchmarks.inputs import real_speech
from benchmarks.speed.bench import Bench, Cost, median, script, show

_SHORT_SECONDS, _WHOLE_SECONDS = 22, 208  # The first ends between two captions.
_NUMBERS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_LISTEN = Path(__file__).with_name("listen.py")


def compare(bench: Bench) -> None:
    """Real narration: 22 s, its 208 s, and that thrice. Errors are against a machine's transcript."""
    captions, repeats = pysubs2.load(str(real_speech(".srt"))), bench.inputs.scaled(3, least=1)
    opening = [caption for caption in captions if caption.end < 1000 * _SHORT_SECONDS]
    _compare(bench, bench.inputs.speech("speech-short.mp3", _SHORT_SECONDS), opening, runs=3)
    _compare(bench, real_speech(), [*captions], runs=1)
    _compare(
        bench, bench.inputs.speech("speech-long.mp3", _WHOLE_SECONDS * repeats), [*captions] * repeats, runs=1
    )


def _compare(bench: Bench, file: Path, captions: list, *, runs: int) -> None:
    said = " ".join(caption.plaintext for caption in captions)

    def shown(label: str, command: list, beside: Cost | None = None, target: str = "") -> Cost:
        cost = median([bench.forget() or bench.run(*command) for _ in range(runs)])
        errors = word_errors(said, cost.printed)
        return show(label, cost, beside, f"{errors:.1%} of {len(_words(said))} words wrong{target}")

    ours = shown(f"Cutaway, {file.name}", script("benchmarks.speed.listen", "ours", file))
    shown("Cutaway, without bfloat16", script("benchmarks.speed.listen", "ours", file, plain=True), ours)
    if bench.peers:
        peer = [bench.peers / "bin" / "python", "-I", _LISTEN, "theirs", file, bench.peer_model]
        shown("faster-whisper, int8, batched, greedy", peer, ours, "; target 1×")


def word_errors(said: str, heard: str) -> float:
    return _edits(_words(said), _words(heard)) / len(_words(said))


def _words(text: str) -> list[str]:
    return [_NUMBERS.get(word, word) for word in re.findall(r"\w+", text.lower().replace("'", ""))]


def _edits(said: list[str], heard: list[str]) -> int:
    """The fewest words to change, add or drop."""
    others, places = np.array(heard), np.arange(len(heard) + 1)
    costs = places
    for done, word in enumerate(said, 1):
        costs = np.append(done, np.minimum(costs[1:] + 1, costs[:-1] + (others != word)))
        costs = np.minimum.accumulate(costs - places) + places
    return int(costs[-1])
