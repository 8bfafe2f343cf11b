"""Fit the head that finds title cards, slides and blank pictures, which the pseudo-labeller leaves out.

python packaging/recipes/views/cards.py TVSUM_FOLDER
"""

import sys
from math import inf
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from inference.heads import CARD_HEAD
from inference.learning.logistic import fit_logistic
from resources import SAMPLE_TAKE

# Model-labelled from a contact sheet of every shot: the seconds in which a video shows a card.
CARDS = {
    "VT1": [],
    "VT2": [(0, 2.2), (16, 20.3), (171.6, inf)],
    "VT3": [(0, 5.2), (106, inf)],
    "GA1": [],
    "GA2": [(0, 6.2), (101.2, 106.9), (134, inf)],
    "GA3": [(0, 22.9), (59, 62.9), (100, 113.9), (118.2, inf)],
    "MS1": [(0, 0.3), (36.6, 38.3), (387, inf)],
    "MS2": [(182, inf)],
    "MS3": [(242, inf)],
    "BT1": [(0, 0.3), (46.3, 48.6), (60.4, 60.9), (85, 87.6), (97.6, 98.4), (116, 119), (156.6, inf)],
    "BT2": [(0, 0.3), (24.3, 25), (40.3, 43), (63, 67.9), (88.6, 91.6), (136, inf)],
    "BT3": [(0, 1), (40, 40.5), (81, 81.9), (93.3, inf)],
    "BK1": [(0, 11), (246, inf)],
    "BK3": [(0, 2.2), (137, inf)],
    "VU2": [(0, 0.6), (229, inf)],
    "VU3": [(0, 5.6)],
}
RIDGE = 300
CARD_IMPORTANCE = 4  # One picture in thirteen is a card.


def fit(embeddings: np.ndarray, is_card: np.ndarray) -> np.ndarray:
    return fit_logistic(embeddings, is_card, ridge=RIDGE, importance=np.where(is_card, CARD_IMPORTANCE, 1))


def main(tvsum: Path) -> None:
    # The sample take is painted, which shows the head that flat colours alone do not make a card.
    spans = {tvsum / f"{name}.mp4": cards for name, cards in CARDS.items()} | dict.fromkeys(SAMPLE_TAKE, ())
    videos = {probe(path): cards for path, cards in spans.items()}
    features = picture_features(videos, ignore_progress)
    rows = [
        (np.append(embedding, [1]), any(start <= time < end for start, end in cards), media.path.stem[:2])
        for media, cards in videos.items()
        for time, embedding in zip(features[media.path].times, features[media.path].embeddings, strict=True)
    ]
    embeddings, is_card, topics = map(np.array, zip(*rows, strict=True))
    found = np.zeros(len(is_card), bool)
    for topic in {name[:2] for name in CARDS}:
        unseen = topics == topic
        found[unseen] = embeddings[unseen] @ fit(embeddings[~unseen], is_card[~unseen]) > 0
    others = ~is_card & np.isin(topics, [name[:2] for name in CARDS])
    print(
        f"On unseen topics it finds {found[is_card].mean():.0%} of {is_card.sum()} cards, "
        f"and takes {found[others].mean():.1%} of {others.sum()} other pictures for one."
    )
    weight = fit(embeddings, is_card)
    save_file({"card/weight": weight[:-1], "card/bias": weight[-1:]}, CARD_HEAD)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
