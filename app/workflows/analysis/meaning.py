"""The narration as sentences, and what each of them means."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from app.base.arrays import FloatArray
from app.base.errors import ModelError
from app.base.progress import OnProgress, Progress
from app.edit.project import Word
from app.workflows.runtime import cache
from app.workflows.runtime.models import fetched
from inference.backbones.hub import ModelUnavailableError
from inference.backbones.sentences import SENTENCES, SentenceEncoder
from inference.view_switch.windows import Narration

_BREATH_SECONDS = 1.0
_LONGEST_SECONDS = 9.0
_STAGE = "Following the narration"
_HUB_NAME = re.compile(r"(?=.{1,96}$)\w+([-.]\w+)*(/\w+([-.]\w+)*)?", re.ASCII)

_loaded = lru_cache(maxsize=1)(SentenceEncoder)  # Teaching reads many videos' narration in turn.


def understood(words: Sequence[Word], on_progress: OnProgress, encoder: str = "") -> Narration:
    found = sentences(words)
    times = np.array([(sentence[0].start, sentence[-1].end) for sentence in found]).reshape(-1, 2)
    texts = ["".join(word.text for word in sentence).strip() for sentence in found]
    return Narration(times, sentence_vectors(texts, on_progress, encoder) if texts else np.zeros((0, 0)))


def sentences(words: Sequence[Word]) -> list[Sequence[Word]]:
    """Split at stops and silences. Whatever is still too long is split at its best breath."""
    words = [word for word in words if word.text.strip()]
    breaks = [
        index
        for index, (word, following) in enumerate(pairwise(words), 1)
        if word.ends_sentence or following.start - word.end > _BREATH_SECONDS
    ]
    return [
        part
        for start, end in pairwise([0, *breaks, len(words)])
        if words
        for part in _short(words[start:end])
    ]


def sentence_vectors(texts: Sequence[str], on_progress: OnProgress, encoder: str = "") -> FloatArray:
    """`encoder` is a model's name on the Hugging Face hub, or its folder. Empty for the usual one."""
    model = replace(SENTENCES, name=encoder, revision="main") if encoder else SENTENCES

    def embed(folder: Path) -> cache.Arrays:
        on_progress(Progress(_STAGE, 0))
        return {"vectors": _loaded(folder).embed(texts, lambda done: on_progress(Progress(_STAGE, done)))}

    def fetch_and_embed() -> cache.Arrays:
        if Path(encoder).is_absolute():
            if missing := [name for name in model.files if not Path(encoder, name).is_file()]:
                raise ModelError(f"{encoder} lacks {missing[0]}. Choose the folder of a sentence encoder.")
            try:
                return embed(Path(encoder))
            except ModelUnavailableError as error:
                raise ModelError(f"The encoder in {encoder} cannot be loaded. Choose another.") from error
        if not _HUB_NAME.fullmatch(model.name):
            raise ModelError(f"{encoder} is not a folder, or a model's name such as {SENTENCES.name}.")
        with fetched(model, on_progress) as folder:
            return embed(folder)

    path = cache.entry("sentences", model.name, model.revision, *texts)
    return np.asarray(cache.cached(path, fetch_and_embed)["vectors"])


def _short(words: Sequence[Word]) -> list[Sequence[Word]]:
    if len(words) < 4 or words[-1].end - words[0].start <= _LONGEST_SECONDS:
        return [words]

    def breath(index: int) -> tuple[float, float]:
        before = words[index - 1]
        gap = words[index].start - before.end + 0.2 * before.text.endswith((",", "，", "、"))
        return round(gap, 2), -abs(index - len(words) / 2)

    margin = max(len(words) // 6, 2)
    split = max(range(margin, len(words) - margin + 1), key=breath)
    return _short(words[:split]) + _short(words[split:])
