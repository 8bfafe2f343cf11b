"""Speech to timed words, with Whisper."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from inference.arrays import FloatArray
from inference.backbones.halving import halving
from inference.backbones.hub import HubModel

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


class Heard(NamedTuple):
    text: str
    first_tick: int  # In fiftieths of a second from the start of the sound.
    end_tick: int
    peak_tick: int  # Where the model listened hardest for it.


class Whisper:
    """Torch is imported late, so that the model can be named, and its cache read, without it."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        from inference.backbones.device import best_device
        from inference.backbones.whisper_network import WhisperNetwork

        self.device = best_device()
        self._network = self.device.hold(WhisperNetwork, folder)
        self._settings = self._network.settings
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._slash = self._tokenizer.token_to_id("/")  # Usually banned, but recipes need "3/4 cup".

    @halving
    def transcribe(self, sounds: Sequence[FloatArray]) -> list[list[Heard]]:
        """The words of each sound, which is at 16 kHz and at most 30 s long. Call it through `device.run`."""
        levelled = [sound * (0.5 / max(float(np.abs(sound).max()), 1e-6)) for sound in sounds]
        ticks = [len(sound) // _TICK_SAMPLES for sound in sounds]
        return [
            self._words(language, tokens, attention[..., :count]) if tokens else []
            for count, (language, tokens, attention) in zip(ticks, self._decode(levelled, ticks), strict=True)
        ]

    def _decode(self, sounds: list[FloatArray], ticks: list[int]) -> list[tuple[int, list[int], FloatArray]]:
        """Greedily. For each sound: its language, its tokens, and where each of them was listened for."""
        import torch

        from inference.backbones.whisper_network import Dictation

        decoder, settings = Dictation(self._network, sounds, self._settings.alignment_heads), self._settings
        end = settings.eos_token_id

        def everywhere(token: int) -> torch.Tensor:
            return torch.full((len(ticks),), token, device=self.device.kind)

        opening = decoder.step(everywhere(settings.decoder_start_token_id))
        silence = opening.softmax(-1)[:, settings.no_timestamps_token_id - 1].tolist()
        known = torch.tensor(list(settings.lang_to_id.values()), device=self.device.kind)
        votes = opening[:, known].softmax(-1)
        # A short or noisy window takes the language of its neighbours.
        languages = known[(votes + 0.9 * votes.mean(0)).argmax(-1)]
        decoder.step(languages)
        decoder.step(everywhere(settings.task_to_id["transcribe"]))

        token, rows = everywhere(settings.no_timestamps_token_id), list(range(len(ticks)))
        tokens: list[list[int]] = [[] for _ in rows]
        sureness: list[list[float]] = [[] for _ in rows]
        listening = set(rows)
        loops = [0 for _ in rows]
        banned = [token for token in settings.suppress_tokens if token < end and token != self._slash]
        while listening:
            scores = decoder.step(token)[:, : end + 1]
            scores[:, banned] = -torch.inf
            scores = scores.log_softmax(-1)
            token = scores.argmax(-1)
            for row in sorted(listening):
                if _would_loop([*tokens[row], int(token[row])]):
                    loops[row] += 1
                    token[row] = scores[row].topk(2).indices[1]
                sureness[row].append(float(scores[row, token[row]]))
                too_many = len(tokens[row]) > 16 + ticks[row] * _MOST_TOKENS_A_TICK
                if token[row] == end or too_many or loops[row] > _MOST_LOOPS:
                    listening.remove(row)
                else:
                    tokens[row].append(int(token[row]))
        return [
            (int(languages[row]), tokens[row], decoder.attention(row, 3, len(tokens[row]) + 1))
            if tokens[row]
            and loops[row] <= _MOST_LOOPS
            and _is_speech(silence[row], float(np.mean(sureness[row])))
            else (0, [], np.zeros(0))
            for row in rows
        ]

    def _words(self, language: int, tokens: list[int], attention: FloatArray) -> list[Heard]:
        weights = np.exp(attention - attention.max(axis=2, keepdims=True))
        weights /= weights.sum(axis=2, keepdims=True)
        starts = _aligned(weights)
        unspaced = self._tokenizer.id_to_token(language) in _UNSPACED
        words: list[Heard] = []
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
                    Heard(
                        text,
                        starts[first],
                        starts[end],
                        starts[first] + int(np.append(own, -np.inf).argmax()),
                    )
                )
            first = end
        return words if any(letter.isalnum() for word in words for letter in word.text) else []


def _is_speech(silence: float, log_probability: float) -> bool:
    least = _DOUBTFUL_LOG_PROBABILITY if silence > _LIKELY_SILENCE else _LEAST_LOG_PROBABILITY
    return log_probability > least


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
