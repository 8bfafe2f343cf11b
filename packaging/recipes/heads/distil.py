"""Fit linear heads on DINOv2's features to the teacher's scores, and write them to resources/heads.

python packaging/recipes/heads/distil.py TVSUM_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from prompts import PROMPTS
from safetensors.numpy import load_file, save_file

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.workflows.analysis.features import picture_features
from inference.heads import LINEAR_HEADS

TEACHER = Path(__file__).with_name("teacher.safetensors")
RIDGES = (0.03, 0.1, 0.3, 1, 3, 10)

Examples = dict[str, tuple[np.ndarray, np.ndarray]]  # By video: features, and the teacher's scores.


def examples(folder: Path, head: str) -> Examples:
    teacher, found = load_file(TEACHER), {}
    videos = [probe(path) for path in sorted(folder.glob("*.mp4"))]
    features = picture_features(videos, ignore_progress)
    for media in videos:
        pictures, name = features[media.path], media.path.stem
        rows = np.abs(pictures.times - teacher[f"times/{name}"][:, None]).argmin(axis=1)
        found[name] = pictures.embeddings[rows].astype(np.float64), teacher[f"{head}/{name}"]
    return found


def fit(videos: Examples, ridge: float) -> tuple[np.ndarray, float]:
    features, scores = (np.concatenate(column) for column in zip(*videos.values(), strict=True))
    centred, target = features - features.mean(axis=0), (scores - scores.mean()) / scores.std()
    covariance = centred.T @ centred / len(centred)
    penalty = ridge * np.trace(covariance) / len(covariance) * np.eye(len(covariance))
    weight = np.linalg.solve(covariance + penalty, centred.T @ target / len(centred))
    return weight, float(-features.mean(axis=0) @ weight)


def agreement(videos: Examples, ridge: float) -> float:
    """The correlation with the teacher, each topic predicted by a head that never saw it."""
    predicted, taught = [], []
    for topic in sorted({name[:2] for name in videos}):
        weight, bias = fit({name: video for name, video in videos.items() if name[:2] != topic}, ridge)
        for features, scores in (video for name, video in videos.items() if name[:2] == topic):
            predicted.append(features @ weight + bias)
            taught.append(scores)
    return float(np.corrcoef(np.concatenate(predicted), np.concatenate(taught))[0, 1])


def main(folder: Path) -> None:
    tensors = {"facing/weight": 100 * load_file(TEACHER)["facing"], "facing/bias": np.zeros(1, np.float32)}
    for head in PROMPTS:
        videos = examples(folder, head)
        best, ridge = max((agreement(videos, ridge), ridge) for ridge in RIDGES)
        print(f"{head}: ridge {ridge}, correlation with the teacher on unseen topics {best:.2f}")
        weight, bias = fit(videos, ridge)
        tensors |= {f"{head}/weight": weight.astype(np.float32), f"{head}/bias": np.array([bias], np.float32)}
    LINEAR_HEADS.parent.mkdir(exist_ok=True)
    save_file(tensors, LINEAR_HEADS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
