"""Train the shipped ranker f on the teacher's scores, and write resources/heads/highlight.safetensors.

python packaging/recipes/highlights/build.py TVSUM_FOLDER

It reads the videos' pictures, and never the ratings beside them.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from prompts import WORTH_KEEPING
from raw import made_pictures
from safetensors.numpy import load_file, save_file
from scipy.special import logsumexp

from app.base.progress import ignore_progress
from app.edit.take import MediaFile
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from app.workflows.runtime import cache
from inference.backbones.dinov2 import Dinov2
from inference.backbones.hub import DINOV2
from inference.highlight.networks import Projection, RankerNetwork, as_ranker
from inference.highlight.ranker import SHIPPED, Ranker
from inference.learning.loop import train

HERE = Path(__file__).parent
WORST = -3.0  # In standard deviations of the teacher's scores.
SHARPNESS = 50  # About half of SigLIP2's own scale, so that a second-best prompt still counts.
TITLE_WEIGHT = 0.35  # A video's maker names it for the part that matters.
# Chosen by agreement with the teacher on topics left out.
COMPONENTS, MIXING, NOISE, EPOCHS, BATCH = 512, 1.0, 0.7, 20, 256


@dataclass(frozen=True)
class LabelledVideo:
    """One video's pictures: first its own, and then the augmented ones that raw.py makes from them."""

    name: str
    embeddings: np.ndarray
    scores: np.ndarray
    own: int  # How many are the video's own.


def worth(matches: np.ndarray) -> np.ndarray:
    """The log odds that a picture shows any of the things worth keeping, and not any of the dull ones."""
    good, dull = np.split(SHARPNESS * matches[:, :-1], [len(WORTH_KEEPING)], axis=1)
    return logsumexp(good, axis=1) - logsumexp(dull, axis=1)


def labelled_videos(folder: Path) -> list[LabelledVideo]:
    teacher = load_file(HERE / "teacher.safetensors")
    all_own = np.concatenate([worth(matches) for key, matches in teacher.items() if key.startswith("own/")])
    videos = []
    for media in map(probe, sorted(folder.glob("*.mp4"))):
        name, pictures = media.path.stem, picture_features([media], ignore_progress)[media.path]
        times = teacher[f"times/{name}"]
        own = teacher[f"own/{name}"]
        scores, made_by_teacher = (
            (worth(matches) - all_own.mean()) / all_own.std()
            + TITLE_WEIGHT * (matches[:, -1] - own[:, -1].mean()) / own[:, -1].std()
            for matches in (own, teacher[f"made/{name}"])
        )
        made = _made(media, times)
        made_scores = np.where(made["labels"] == "worst", WORST, scores[made["sources"]])
        made_scores[made["labels"] == "teacher"] = np.maximum(made_by_teacher, WORST)
        rows = np.abs(pictures.times - times[:, None]).argmin(axis=1)
        embeddings = np.concatenate([pictures.embeddings[rows], made["embeddings"]], dtype=np.float32)
        videos.append(LabelledVideo(name, embeddings, np.concatenate([scores, made_scores]), len(rows)))
    return videos


def fit(videos: Sequence[LabelledVideo], seed: int = 0) -> Ranker:
    """Pairs are drawn across videos, so that scores compare between files."""
    embeddings = np.concatenate([video.embeddings for video in videos])
    scores = torch.from_numpy(np.concatenate([video.scores for video in videos])).float()
    projection = Projection.fitted(embeddings, COMPONENTS)
    features = projection(embeddings)
    torch.manual_seed(seed)
    network = RankerNetwork(COMPONENTS)

    ordinary = torch.nonzero(scores > WORST)[:, 0]

    def losses(random: np.random.Generator) -> Iterator[torch.Tensor]:
        for rows in torch.from_numpy(random.permutation(len(features))).split(BATCH):
            # Thirty videos are easily overfitted. So, as in mixup, each embedding is moved by the difference
            # between two others, with its score moved alike, and noise is added.
            plus, minus = ordinary[torch.randint(len(ordinary), (2, len(rows)))]
            by = MIXING * torch.rand(len(rows)) * torch.where(scores[rows] > WORST, 1, 0.2)
            moved = features[rows] + by[:, None] * (features[plus] - features[minus])
            errors = network(moved + NOISE * torch.randn_like(moved))
            errors = errors - scores[rows] - by * (scores[plus] - scores[minus])
            # Every pair of the batch should lie as far apart as the teacher has them, which gives a scale.
            yield (errors[:, None] - errors).abs().mean()
            schedule.step()

    optimiser = torch.optim.AdamW(network.parameters(), lr=2e-3, weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS * len(features) // BATCH)
    train(network, optimiser, losses, epochs=EPOCHS, seed=seed)
    return as_ranker(network, projection, np.concatenate([video.embeddings[: video.own] for video in videos]))


def _made(media: MediaFile, times: np.ndarray) -> cache.Arrays:
    def embed() -> cache.Arrays:
        kinds, sources, images = zip(*made_pictures(media, times), strict=True)
        embeddings = Dinov2(DINOV2.fetch(print)).embed(images)
        return {"labels": [kind.label for kind in kinds], "sources": sources, "embeddings": embeddings}

    return cache.cached(cache.entry("made", media, (HERE / "raw.py").read_text()), embed)


if __name__ == "__main__":
    save_file(fit(labelled_videos(Path(sys.argv[1]))), SHIPPED)
