"""Ask SigLIP2 about TVSum's pictures, and write teacher.safetensors beside this script.

python packaging/recipes/highlights/teach.py TVSUM_FOLDER

Only new prompts or new made pictures need it: its result is in the repository.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from prompts import DULL, WORTH_KEEPING
from raw import made_pictures
from safetensors.numpy import save_file

from app.base.progress import ignore_progress
from app.media.reading.probe import probe
from app.workflows.analysis.embeddings import FrameVectors, text_vectors
from app.workflows.analysis.features import picture_features
from inference.backbones.hub import SIGLIP2
from inference.backbones.siglip import SiglipPictures


def main(folder: Path) -> None:
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        titles = {row["name"]: row["title"] for row in csv.DictReader(index, delimiter="\t")}
    prompts = text_vectors([*WORTH_KEEPING, *DULL], ignore_progress)
    title_vectors = text_vectors([titles[name] for name in sorted(titles)], ignore_progress)
    frames, model = FrameVectors(ignore_progress), SiglipPictures(SIGLIP2.fetch(print))
    tensors = {"prompts": prompts}
    for name, title in zip(sorted(titles), title_vectors, strict=True):
        print(name, flush=True)
        media, questions = probe(folder / f"{name}.mp4"), np.vstack([prompts, title]).T
        times = picture_features([media], ignore_progress)[media.path].times[::2]
        made = [image for kind, _, image in made_pictures(media, times) if kind.label == "teacher"]
        tensors[f"times/{name}"] = np.ascontiguousarray(times)
        # A column for each prompt, and the last for the video's title.
        tensors[f"own/{name}"] = frames.at([(media, time) for time in times.tolist()], "") @ questions
        tensors[f"made/{name}"] = model.embed(made) @ questions
    save_file(tensors, Path(__file__).with_name("teacher.safetensors"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
