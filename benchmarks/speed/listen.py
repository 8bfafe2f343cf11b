"""Prints the words of a file: listen ours FILE, or, in the peers' venv, listen theirs FILE MODEL."""

import os
import sys
from pathlib import Path


def ours(file: str) -> list[str]:
    from app.base.progress import ignore_progress
    from app.media.reading.probe import probe
    from app.workflows.analysis.listening import Listener
    from app.workflows.analysis.narration import file_words

    media = probe(Path(file))
    return [word.text for word in file_words(media, Listener(ignore_progress))]


def theirs(file: str, model: str) -> list[str]:
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    whisper = WhisperModel(model, device="cpu", compute_type="int8", cpu_threads=os.cpu_count())
    segments, _ = BatchedInferencePipeline(whisper).transcribe(file, beam_size=1, word_timestamps=True)
    return [word.word for segment in segments for word in segment.words]


if __name__ == "__main__":
    print("".join({"ours": ours, "theirs": theirs}[sys.argv[1]](*sys.argv[2:])))
