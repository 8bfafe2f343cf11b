"""Speech to timed words, with Whisper."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
lazy from tokenizers import Tokenizer

from inference.arrays import FloatArray
from inference.backbones.halving import halving
from inference.backbones.hub import HubModel
lazy from inference.backbones.device import best_device
lazy from inference.backbones.whisper_decoding import Decoding, WhisperHalves

WHISPER = HubModel(
    "openai/whisper-base",
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    ("config.json", "model.safetensors", "generation_config.json", "tokenizer.json"),
)

_TICK_SAMPLES = 320
_MOST_TOKENS_A_TICK = 0.25  # Beyond the fastest speech, in the scripts that need most tokens.
_UNSPACED = {"<|zh|>", "<|ja|>", "<|th|>", "<|lo|>", "<|my|>", "<|km|>"}
_LIKELY_SILENCE = 0.5
_LEAST_LOG_PROBABILITY, _DOUBTFUL_LOG_PROBABILITY = -1.5, -0.7
_LONGEST_LOOP_TOKENS, _MOST_LOOPS = 20, 2


class TimedWord(NamedTuple):
    text: str
    first_tick: int  # In fiftieths of a second from the start of the sound.
    end_tick: int
    peak_tick: int  # Where the model's attention for it peaks.


class Whisper:
    def __init__(self, folder: Path) -> None:
        self.device = best_device()
        self._halves = WhisperHalves(folder, self.device)
        self._settings = self._halves.settings
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._slash = self._tokenizer.token_to_id("/")  # Usually banned, but recipes need "3/4 cup".

    @halving
    def transcribe(self, sounds: Sequence[FloatArray]) -> list[list[TimedWord]]:
        """The words of each sound, which is at 16 kHz and at most 30 s long. Call it through `device.run`."""
        levelled = [sound * (0.5 / max(float(np.abs(sound).max()), 1e-6)) for sound in sounds]
        ticks = [len(sound) // _TICK_SAMPLES for sound in sounds]
        return [
            self._words(language, tokens, attention[..., :count]) if tokens else []
            for count, (language, tokens, attention) in zip(ticks, self._decode(levelled, ticks), strict=True)
        ]

    def _decode(self, sounds: list[FloatArray], ticks: list[int]) -> list[tuple[int, list[int], FloatArray]]:
        """Greedily. For each sound: its language, its tokens, and the attention for each."""
        decoding, settings = Decoding(self._halves, sounds), self._settings
        end, count = settings.eos_token_id, len(sounds)
        opening = decoding.step([settings.decoder_start_token_id] * count)
        silence = opening.softmax(-1)[:, settings.no_timestamps_token_id - 1].tolist()
        known = list(settings.lang_to_id.values())
        votes = opening[:, known].softmax(-1)
        # A short or noisy window takes the language of its neighbours.
        languages = [known[index] for index in (votes + 0.9 * votes.mean(0)).argmax(-1).tolist()]
        decoding.step(languages)
        decoding.step([settings.task_to_id["transcribe"]] * count)

        texts = [_Text(end, 16 + length * _MOST_TOKENS_A_TICK) for length in ticks]
        banned = [token for token in settings.suppress_tokens if token < end and token != self._slash]
        last_tokens = [settings.no_timestamps_token_id] * count
        while last_tokens:
            scores = decoding.step(last_tokens)[:, : end + 1]
            scores[:, banned] = -math.inf
            best = scores.log_softmax(-1).topk(2)
            choices = zip(decoding.rows, best.indices.tolist(), best.values.tolist(), strict=True)
            going_on = [
                row
                for row, tokens, log_probabilities in choices
                if texts[row].extend(tokens, log_probabilities)
            ]
            if last_tokens := [texts[row].tokens[-1] for row in going_on]:
                decoding.keep_only(going_on)
        return [
            (languages[row], text.tokens, decoding.attention(row, 3, len(text.tokens) + 1))
            if text.is_speech(silence[row])
            else (0, [], np.zeros(0))
            for row, text in enumerate(texts)
        ]

    def _words(self, language: int, tokens: list[int], attention: FloatArray) -> list[TimedWord]:
        weights = attention / (
            attention.sum(axis=2, keepdims=True) + 1e-30
        )  # Over the sound, less its padding.
        starts = _aligned(weights)
        unspaced = self._tokenizer.id_to_token(language) in _UNSPACED
        words: list[TimedWord] = []
        first = 0
        for end in range(1, len(tokens) + 1):
            text = self._tokenizer.decode(tokens[first:end])
            if text.endswith("\ufffd"):  # Part of a character.
                continue
            if words and not text.startswith(" ") and not (unspaced and text[:1].isalnum()):
                reach = starts[end] if any(map(str.isalnum, text)) else words[-1].end_tick
                words[-1] = words[-1]._replace(text=words[-1].text + text, end_tick=reach)
            else:
                own = weights[:, first:end, starts[first] : starts[end]].sum(axis=(0, 1))
                words.append(
                    TimedWord(
                        text,
                        starts[first],
                        starts[end],
                        starts[first] + int(np.append(own, [-np.inf]).argmax()),
                    )
                )
            first = end
        return words if any(letter.isalnum() for word in words for letter in word.text) else []


@dataclass
class _Text:
    """One sound's tokens so far, and how sure the model was of each."""

    end_token: int
    most_tokens: float
    tokens: list[int] = field(default_factory=list)
    log_probabilities: list[float] = field(default_factory=list)
    loops: int = 0

    def extend(self, best_two: list[int], log_probabilities: list[float]) -> bool:
        """Takes the best token, or the second where the best would loop. False once the text has ended."""
        choice = int(_would_loop([*self.tokens, best_two[0]]))
        self.loops += choice
        self.log_probabilities.append(log_probabilities[choice])
        is_too_long = len(self.tokens) > self.most_tokens
        if best_two[choice] == self.end_token or is_too_long or self.loops > _MOST_LOOPS:
            return False
        self.tokens.append(best_two[choice])
        return True

    def is_speech(self, silence: float) -> bool:
        """`silence` is the model's own probability that nothing is said."""
        least = _DOUBTFUL_LOG_PROBABILITY if silence > _LIKELY_SILENCE else _LEAST_LOG_PROBABILITY
        return bool(self.tokens) and self.loops <= _MOST_LOOPS and fmean(self.log_probabilities) > least


def _would_loop(tokens: list[int]) -> bool:
    """Whether the last token starts a phrase for the fourth time running, as greedy decoding can."""
    return any(
        tokens[-2 * length - 1 :] == tokens[-3 * length - 1 : -length]
        for length in range(1, min(_LONGEST_LOOP_TOKENS, (len(tokens) - 1) // 3) + 1)
    )


def _aligned(weights: FloatArray) -> list[int]:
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
