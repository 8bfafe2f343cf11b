"""Write the text vector with which SigLIP2 tells a person from an empty place. Nothing is trained.

python packaging/recipes/views/person.py
"""

from safetensors.numpy import save_file

from inference.backbones.hub import SIGLIP2
from inference.backbones.siglip import SiglipText
from inference.view_switch.subject import PERSON_HEAD

SOMEBODY = ["a photo of a person", "a person at work", "people"]
NOBODY = [
    "a photo of an empty room",
    "a photo of a place with nobody in it",
    "a photo of an object",
    "a photo of a landscape",
]

if __name__ == "__main__":
    text = SiglipText(SIGLIP2.fetch(lambda _: None))
    direction = text.embed(SOMEBODY).mean(axis=0) - text.embed(NOBODY).mean(axis=0)
    save_file({"person": 100 * direction}, PERSON_HEAD)
