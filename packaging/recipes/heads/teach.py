"""Score TVSum's pictures with SigLIP2, and write teacher.safetensors beside this script.

python packaging/recipes/heads/teach.py TVSUM_FOLDER
"""

import sys
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
from prompts import FACING, PROMPTS
from safetensors.numpy import save_file

from app.base.batches import in_batches
from app.base.folders import cache_folder
from app.media.analysis.sampling import samples
from app.media.reading.decoder import VideoDecoder
from app.media.reading.probe import probe
from app.workflows.runtime import cache
from inference.backbones.hub import SIGLIP2
from inference.backbones.siglip import SiglipPictures, SiglipText


def embedded(video: Path, model: SiglipPictures) -> cache.Arrays:
    """Every second sample's time and embedding. Kept in the cache, so that new prompts cost seconds."""
    media = probe(video)

    def embed() -> cache.Arrays:
        with closing(VideoDecoder(media, draft=True)) as decoder:
            chosen = list(islice(samples(decoder, longest_side=400), 0, None, 2))
        batches = in_batches((sample.image for sample in chosen), model.device.batch_size)
        vectors = [found for _, found in model.device.run(model.embed, batches)]
        return {"times": [sample.source_time for sample in chosen], "vectors": np.concatenate(vectors)}

    return cache.cached(cache_folder() / "teacher" / f"{media.identity}.npz", embed)


def main(folder: Path) -> None:
    weights = SIGLIP2.fetch(lambda fraction: print(f"{SIGLIP2.name} {fraction:.0%}", end="\r"))
    pictures, text = SiglipPictures(weights), SiglipText(weights)

    def direction(yes: list[str], no: list[str]) -> np.ndarray:
        return text.embed(yes).mean(axis=0) - text.embed(no).mean(axis=0)

    directions = {head: direction(*prompts) for head, prompts in PROMPTS.items()}
    tensors = {"facing": direction(*FACING)}
    for video in sorted(folder.glob("*.mp4")):
        found = embedded(video, pictures)
        tensors[f"times/{video.stem}"] = found["times"].astype(np.float32)
        tensors |= {f"{head}/{video.stem}": found["vectors"] @ vector for head, vector in directions.items()}
    save_file(tensors, Path(__file__).with_name("teacher.safetensors"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
