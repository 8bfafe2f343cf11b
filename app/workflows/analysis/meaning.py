"""The narration as sentences, each with an embedding of its meaning."""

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
from inference.heads import head_scores
from inference.view_switch.windows import Narration

_SENTENCE_GAP_SECONDS = 1.0  # A longer silence ends a sentence, whatever the punctuation.
_LONGEST_SENTENCE_SECONDS = 9.0
_COMMA_SECONDS = 0.2  # In splitting a long sentence, a comma counts as this much more silence.
_STAGE = "Following the narration"
_HUB_NAME = re.compile(r"(?=.{1,96}$)\w+([-.]\w+)*(/\w+([-.]\w+)*)?", re.ASCII)


def embed_narration(words: Sequence[Word], on_progress: OnProgress, encoder: str = "") -> Narration:
    found = sentences(words)
    times = np.array([(sentence[0].start, sentence[-1].end) for sentence in found]).reshape(-1, 2)
    texts = ["".join(word.text for word in sentence).strip() for sentence in found]
    if not texts:
        return Narration(times, np.zeros((0, 0)))
    usual = sentence_vectors(texts, on_progress)
    vectors = sentence_vectors(texts, on_progress, encoder) if encoder else usual
    return Narration(times, vectors, head_scores("work", usual))


def sentences(words: Sequence[Word]) -> list[Sequence[Word]]:
    """Split at full stops and silences. Whatever is still too long is split at its longest pause."""
    words = [word for word in words if word.text.strip()]
    breaks = [
        index
        for index, (word, following) in enumerate(pairwise(words), 1)
        if word.ends_sentence or following.start - word.end > _SENTENCE_GAP_SECONDS
    ]
    return [
        part
        for start, end in pairwise([0, *breaks, len(words)])
        if words
        for part in _split_if_long(words[start:end])
    ]


def sentence_vectors(texts: Sequence[str], on_progress: OnProgress, encoder: str = "") -> FloatArray:
    """`encoder` is a model's name on the Hugging Face hub, or its folder. Empty for the usual one."""
    model = replace(SENTENCES, name=encoder, revision="main") if encoder else SENTENCES

    def embed(folder: Path) -> cache.Arrays:
        on_progress(Progress(_STAGE, 0))
        vectors = _load_encoder(folder).embed(texts, lambda done: on_progress(Progress(_STAGE, done)))
        return {"vectors": vectors}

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


@lru_cache(maxsize=2)
def _load_encoder(folder: Path) -> SentenceEncoder:
    """The usual one and a style's own stay loaded, since teaching embeds many videos' narration in turn."""
    return SentenceEncoder(folder)


def _split_if_long(words: Sequence[Word]) -> list[Sequence[Word]]:
    if len(words) < 4 or words[-1].end - words[0].start <= _LONGEST_SENTENCE_SECONDS:
        return [words]

    def pause_before(index: int) -> tuple[float, float]:
        """Of equal pauses, the one nearest to the middle ranks highest."""
        before = words[index - 1]
        gap = words[index].start - before.end + _COMMA_SECONDS * before.text.endswith((",", "，", "、"))
        return round(gap, 2), -abs(index - len(words) / 2)

    margin = max(len(words) // 6, 2)
    split = max(range(margin, len(words) - margin + 1), key=pause_before)
    return _split_if_long(words[:split]) + _split_if_long(words[split:])
