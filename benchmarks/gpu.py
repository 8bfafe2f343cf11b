"""Checks and times the GPU path, beside the processor's. It needs a card, and a few minutes of your footage.

python -m benchmarks.gpu VIDEO [speed] [memory] [models] [speech] [export] [failure]
"""

import os
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from difflib import SequenceMatcher
from fractions import Fraction
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from app.base.progress import Notice, ignore_progress
from app.base.time import total_duration
from app.edit import project_file
from app.media.export.encoders import working_encoders
from app.media.picture.conform import Fit, Target, to_image
from app.media.picture.frames import FrameReader
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.analysis.listening import Listener
from app.workflows.analysis.narration import file_words
from app.workflows.analysis.sampler import Sampler
from benchmarks.inputs import Inputs
from benchmarks.speed.bench import Bench, script, show
from inference.backbones import device
from inference.backbones.dinov2 import Dinov2
from inference.backbones.hub import DINOV2, SIGLIP2, XCLIP
from inference.backbones.sentences import SENTENCES, SentenceEncoder
from inference.backbones.siglip import SiglipPictures, SiglipText
from inference.backbones.xclip import Xclip
from resources import SAMPLE_TAKE

_ALIKE = 0.95  # The least cosine between a row from the card and the same row from the processor.
_TEXTS = ["a dog catches the ball", "now fold the dough over"]


def speed(video: Path, bench: Bench) -> bool:
    """The whole command from an empty cache on each device, and what limits it."""
    seconds, cuts = float(probe(video).duration), []
    for name in ("", "cpu"):
        bench.forget()
        with patch.dict(os.environ, CUTAWAY_DEVICE=name):
            cost = bench.run(*script("app.cli.main", "auto", video, "--overwrite", "-o", _cut(bench)))
        show(name or "GPU", cost, note=f"{seconds / cost.seconds:.0f}× real time")
        cuts.append(project_file.load(_cut(bench)))
    began = time.perf_counter()
    with Sampler(skip_unreadable=False).samples({probe(video): 0}) as seen:
        count = sum(1 for _ in seen)
    print(f"  Decoding and measuring alone: {seconds / (time.perf_counter() - began):.0f}× real time")
    model = Dinov2(DINOV2.local_folder())
    batch = _pictures(video, model.device.batch_size)
    model.embed(batch)
    began = time.perf_counter()
    rows = sum(len(rows) for _, rows in model.device.run(model.embed, [batch] * 30))
    print(f"  The model alone: {rows / (time.perf_counter() - began) * seconds / count:.0f}× real time")
    ours, theirs = ([keep.span for keep in cut.keeps] for cut in cuts)
    shared = total_duration(filter(None, (one.overlap(other) for one in ours for other in theirs)))
    apart = np.abs(np.subtract(*(cut.curves.highlight.total() for cut in cuts)))
    print(f"  The reels share {float(shared / total_duration(ours)):.0%} of their time")
    print(f"  The scores differ by {apart.mean():.3f} on average, and by {apart.max():.3f} at most")
    return bool(apart.mean() < 0.05)


def memory(video: Path, _: Bench) -> bool:
    """The card is made to run out, by capping what PyTorch may take of it."""
    model, pictures = Dinov2(DINOV2.fetch(lambda _: None)), _pictures(video, 8) * 32
    expected = model.embed(pictures[:8])
    torch.cuda.empty_cache()
    torch.cuda.set_per_process_memory_fraction(
        (torch.cuda.memory_reserved() + 10**8) / torch.cuda.mem_get_info()[1]
    )
    try:
        found = model.embed(pictures)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    print(f"  With 100 MB to spare, a batch of {len(pictures)} fell below {model.failed_batch_size}")
    return model.device.kind == "cuda" and _likeness(found, np.tile(expected, (32, 1))) > _ALIKE


def models(video: Path, _: Bench) -> bool:
    """Each model that is on this machine, against the processor."""
    pictures, passed = _pictures(video, 8), True
    for name, source, run in (
        ("DINOv2", DINOV2, lambda folder: Dinov2(folder).embed(pictures)),
        ("SigLIP2's pictures", SIGLIP2, lambda folder: SiglipPictures(folder).embed(pictures)),
        ("SigLIP2's text", SIGLIP2, lambda folder: SiglipText(folder).embed(_TEXTS)),
        ("X-CLIP", XCLIP, lambda folder: Xclip(folder).embed(pictures)[None]),
        ("Sentences", SENTENCES, lambda folder: SentenceEncoder(folder).embed(_TEXTS, lambda _: None)),
    ):
        if folder := source.local_folder():
            likeness = _likeness(*_on_both(partial(run, folder)))
            print(f"  {name}: the least cosine is {likeness:.4f}")
            passed &= likeness > _ALIKE
        else:
            print(f"  {name}: not on this machine. `cutaway models` fetches it")
    return passed


def speech(_: Path, __: Bench) -> bool:
    """The sample's narration, heard on each device."""
    media = probe(SAMPLE_TAKE[0])

    def heard() -> list[str]:
        with _empty_cache():
            return [word.text for word in file_words(media, Listener(ignore_progress))]

    words = list(_on_both(heard))
    likeness = SequenceMatcher(None, *words, autojunk=False).ratio()
    print(f"  Of {len(words[0])} words, {likeness:.0%} are the same")
    return bool(words[0]) and likeness > 0.9


def export(video: Path, bench: Bench) -> bool:
    """A reel at another size, so that every frame is encoded."""
    print(f"  Encoders that work: {', '.join(working_encoders())}")
    output = bench.scratch / "reel.mp4"
    bench.run(
        *script(
            "app.cli.main",
            "auto",
            video,
            "--length",
            20,
            "--size",
            "1280x720",
            "--overwrite",
            "-o",
            _cut(bench),
        )
    )
    cost = bench.run(*script("app.cli.main", "export", _cut(bench), "-o", output))
    print(f"  20 s at 720p: {cost.seconds:.1f} s")
    return abs(probe(output).duration - 20) <= 1


def failure(video: Path, bench: Bench) -> bool:
    """A kernel is made to fail partway through an analysis. This process cannot use the card afterwards."""
    media, said, batches = probe(video), [], iter(range(10**9))

    def break_the_card(_: object) -> None:
        if next(batches) == 1:
            torch.zeros(1, device="cuda")[torch.ones(1, dtype=torch.long, device="cuda")]

    def analysed(**options: object) -> np.ndarray:
        with _empty_cache():
            return picture_features([media], **options)[media.path].embeddings

    expected = analysed(on_progress=ignore_progress)
    found = analysed(on_progress=said.append, on_batch=break_the_card)
    notices = [event.message for event in said if isinstance(event, Notice)]
    print(f"  Cutaway said: {' '.join(notices)}")
    return len(notices) == 1 and _likeness(found, expected) > _ALIKE


@contextmanager
def _empty_cache():
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CUTAWAY_HOME=home):
        yield


def _cut(bench: Bench) -> Path:
    return bench.scratch / "cut.cutaway"


def _pictures(video: Path, count: int) -> list[np.ndarray]:
    with closing(FrameReader(probe(video))) as reader:
        target = Target(320, 320, Fit.OWN_SHAPE, rgb=True)
        return [to_image(reader.frame_at(Fraction(frame, 5), target)) for frame in range(count)]


def _on_both(work):
    for name in ("cpu", ""):
        device.best_device.cache_clear()
        with patch.dict(os.environ, CUTAWAY_DEVICE=name):
            yield work()
    if device.best_device().kind == "cpu":
        sys.exit("The card failed, and the processor took over.")


def _likeness(one: np.ndarray, other: np.ndarray) -> float:
    return float(torch.cosine_similarity(torch.tensor(one).float(), torch.tensor(other).float()).min())


def main(video: Path, chosen: list[str]) -> None:
    if (card := device.best_device()).kind == "cpu":
        sys.exit("PyTorch finds no GPU here. `cutaway doctor` says why.")
    print(f"{card}, torch {device.torch_build()}, {os.cpu_count()} cores")
    failed = []
    with tempfile.TemporaryDirectory() as scratch:
        for check in (speed, memory, models, speech, export, failure):
            if check.__name__ in (chosen or [check.__name__]) and (
                card.kind == "cuda" or check not in (memory, failure)
            ):
                print(check.__name__, flush=True)
                if not check(video, Bench(Inputs(Path(scratch)), Path(scratch))):
                    failed.append(check.__name__)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else print("All passed."))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
