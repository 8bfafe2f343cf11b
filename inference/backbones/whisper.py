"""Speech to timed words, with Whisper."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
lazy from tokenizers import Tokenizer
lazy from torch import Tensor

from inference.arrays import FloatArray
from inference.backbones.halving import halving
from inference.backbones.hub import HubModel
from inference.backbones.whisper_text import Text, aligned
lazy from inference.backbones.device import best_device
lazy from inference.backbones.whisper_decoding import Decoding, WhisperHalves

_FILES = "config.json", "model.safetensors", "generation_config.json", "tokenizer.json"
WHISPERS = frozendict(
    base=HubModel("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb", _FILES),
    small=HubModel("openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d", _FILES),
    turbo=HubModel("openai/whisper-large-v3-turbo", "41f01f3fe87f28c78e2fbf8b568835947dd65ed9", _FILES),
)
WHISPER = WHISPERS["base"]

# Whisper goes on in the manner of the text that it is told came before. After this it writes down
# hesitations and false starts, which it otherwise tidies away.
_VERBATIM = frozendict(en=" Um, so I was, uh, I was thinking. Well, it's a, um, it's a good one.")
_HESITATIONS = " um", " Um", " uh", " Uh", " er", " Er"
_QUIETEST_PHRASE = 0.25  # Of the loudest in its window. A far quieter one is misheard, so it is turned up.
_TICK_SAMPLES = 320
_MOST_TOKENS_A_TICK = 0.25  # Beyond the fastest speech, in the scripts that need most tokens.
_UNSPACED = {"zh", "yue", "ja", "th", "lo", "my", "km"}


class Window(NamedTuple):
    """Up to 30 s of speech at 16 kHz, a phrase at a time."""

    phrases: Sequence[FloatArray]
    language: str = ""  # Empty to find it.
    is_verbatim: bool = True  # Whether to ask for hesitations and false starts too.


class TimedWord(NamedTuple):
    text: str
    first_tick: int  # In fiftieths of a second from the start of the window.
    end_tick: int
    peak_tick: int  # Where the model's attention for it peaks.
    log_probability: float  # The mean of its tokens'.
    hesitation: float  # How likely the model thought an "um" or an "uh" in its place.


class Transcript(NamedTuple):
    language: str
    words: list[TimedWord]
    has_looped: bool  # The decoder kept repeating itself, so the words are not to be trusted.
    votes: FloatArray  # Each language's log probability, for the whole window.
    hints: list[float]  # For each phrase, a rough log probability that it is in the window's language.


class Whisper:
    def __init__(self, folder: Path) -> None:
        self.device = best_device()
        self._halves = WhisperHalves(folder, self.device)
        self._settings = self._halves.settings
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._slash = self._tokenizer.token_to_id("/")  # Usually banned, but recipes need "3/4 cup".
        self._language_tokens = {
            name.strip("<|>"): token for name, token in self._settings.lang_to_id.items()
        }
        self._hesitations = [self._tokens(text)[0] for text in _HESITATIONS]
        self.languages = list(self._language_tokens)

    @halving
    def transcribe(self, windows: Sequence[Window]) -> list[Transcript]:
        """No window's result depends on another's. Call it through `device.run`."""
        encoded = [self._encoded(window) for window in windows]
        found = [self._begun(window, state) for window, state in zip(windows, encoded, strict=True)]
        manners = [(one.language, window.is_verbatim) for one, window in zip(found, windows, strict=True)]
        for language, is_verbatim in set(manners):
            rows = [row for row, manner in enumerate(manners) if manner == (language, is_verbatim)]
            ticks = [sum(map(len, windows[row].phrases)) // _TICK_SAMPLES for row in rows]
            decoding = Decoding(self._halves, [encoded[row] for row in rows])
            for number, text in enumerate(self._decode(decoding, language, ticks, is_verbatim)):
                attention = decoding.attention(number, len(text.tokens) + 1)[..., : ticks[number]]
                words = self._words(language, text, attention) if text.tokens else []
                found[rows[number]] = found[rows[number]]._replace(words=words, has_looped=text.has_looped)
        return found

    @halving
    def vote(self, windows: Sequence[Window]) -> list[FloatArray]:
        """Each language's log probability, in the order of `languages`. Call it through `device.run`."""
        return [self._votes(self._encoded(window)) for window in windows]

    def _encoded(self, window: Window) -> Tensor:
        peaks = np.array([np.abs(phrase).max(initial=1e-6) for phrase in window.phrases])
        gains = 0.5 * np.maximum(1 / peaks.max(), _QUIETEST_PHRASE / peaks)
        parts = [phrase * gain for phrase, gain in zip(window.phrases, gains.tolist(), strict=True)]
        return self._halves.encode(np.concatenate(parts))

    def _votes(self, encoded: Tensor) -> FloatArray:
        scores = self._halves.opening(encoded)[list(self._language_tokens.values())]
        return np.array(scores.log_softmax(-1).tolist())

    def _begun(self, window: Window, encoded: Tensor) -> Transcript:
        """With its language, and no words yet."""
        if window.language:
            return Transcript(window.language, [], False, np.zeros(0), [])
        best = int((votes := self._votes(encoded)).argmax())
        # Showing the decoder one phrase's part of the encoding costs far less than encoding each phrase.
        edges = np.cumsum([0, *map(len, window.phrases)]) // _TICK_SAMPLES
        hints = [float(self._votes(encoded[:, first:end])[best]) for first, end in pairwise(edges.tolist())]
        return Transcript(self.languages[best], [], False, votes, hints)

    def _tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _decode(self, decoding: Decoding, language: str, ticks: list[int], is_verbatim: bool) -> list[Text]:
        """Greedily."""
        settings, end = self._settings, self._settings.eos_token_id
        before = self._tokens(_VERBATIM.get(language, "") if is_verbatim else "")
        opening: list[int] = [
            *([*self._tokens("<|startofprev|>"), *before] if before else []),
            settings.decoder_start_token_id,
            self._language_tokens[language],
            settings.task_to_id["transcribe"],
            settings.no_timestamps_token_id,
        ]
        texts = [Text(end, 16 + length * _MOST_TOKENS_A_TICK) for length in ticks]
        banned = [token for token in settings.suppress_tokens if token < end and token != self._slash]
        newest = [opening] * len(ticks)
        while newest:
            scores = decoding.step(newest)[:, : end + 1]
            scores[:, banned] = -math.inf
            scores = scores.log_softmax(-1)
            best, hesitations = scores.topk(2), scores[:, self._hesitations].exp().sum(-1).tolist()
            for row, hesitation in zip(decoding.rows, hesitations, strict=True):
                texts[row].hesitations.append(hesitation)
            choices = zip(decoding.rows, best.indices.tolist(), best.values.tolist(), strict=True)
            going_on = [
                row
                for row, tokens, log_probabilities in choices
                if texts[row].extend(tokens, log_probabilities)
            ]
            if newest := [texts[row].tokens[-1:] for row in going_on]:
                decoding.keep_only(going_on)
        return texts

    def _words(self, language: str, said: Text, attention: FloatArray) -> list[TimedWord]:
        # Over the sound, less its padding.
        weights = attention / (attention.sum(axis=2, keepdims=True) + 1e-30)
        starts, is_unspaced = aligned(weights), language in _UNSPACED
        words: list[TimedWord] = []
        first = 0
        for end in range(1, len(said.tokens) + 1):
            text = self._tokenizer.decode(said.tokens[first:end])
            if text.endswith("\ufffd"):  # Part of a character.
                continue
            if words and not text.startswith(" ") and not (is_unspaced and text[:1].isalnum()):
                reach = starts[end] if any(map(str.isalnum, text)) else words[-1].end_tick
                words[-1] = words[-1]._replace(text=words[-1].text + text, end_tick=reach)
            else:
                own = weights[:, first:end, starts[first] : starts[end]].sum(axis=(0, 1))
                peak = starts[first] + int(np.append(own, [-np.inf]).argmax())
                sureness = fmean(said.log_probabilities[first:end])
                words.append(
                    TimedWord(text, starts[first], starts[end], peak, sureness, said.hesitations[first])
                )
            first = end
        return words if any(letter.isalnum() for word in words for letter in word.text) else []
