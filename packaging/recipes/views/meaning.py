"""Fit the head that tells narration about the work in hand from talk to the viewer.

python packaging/recipes/views/meaning.py
"""

from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from app.base.progress import ignore_progress
from app.workflows.analysis.meaning import sentence_vectors
from inference.heads import MEANING_HEAD
from inference.learning.logistic import fit_logistic

WORK, TALK = (Path(__file__).with_name(f"{kind}.txt").read_text().splitlines() for kind in ("work", "talk"))
RIDGE = 0.1
FOLDS = 10


def main() -> None:
    # Transcripts do not always have capitals and punctuation, so each sentence is also given without.
    texts = [*WORK, *TALK]
    bare = [text.lower().replace(",", "").rstrip(".?") for text in texts]
    vectors = sentence_vectors([*texts, *bare], ignore_progress).astype(np.float64)
    vectors = np.column_stack([vectors, np.ones(len(vectors))])
    is_work = np.tile(np.arange(len(texts)) < len(WORK), 2)
    folds = np.tile(np.arange(len(texts)) % FOLDS, 2)
    right = [
        (
            vectors[folds == fold] @ fit_logistic(vectors[folds != fold], is_work[folds != fold], ridge=RIDGE)
            > 0
        )
        == is_work[folds == fold]
        for fold in range(FOLDS)
    ]
    print(f"Cross-validated accuracy on {len(texts)} sentences: {np.concatenate(right).mean():.2f}")
    weight = fit_logistic(vectors, is_work, ridge=RIDGE)
    save_file({"work/weight": weight[:-1], "work/bias": weight[-1:]}, MEANING_HEAD)


if __name__ == "__main__":
    main()
