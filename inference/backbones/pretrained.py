"""Reading a pretrained model from its folder, through transformers."""

from pathlib import Path
from typing import Any

import torch
from transformers import logging


def pretrained(model_class: Any, folder: Path, **options: object) -> Any:
    """In float32 on the processor. Weights stay on the disk until they are used or converted."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    model, report = model_class.from_pretrained(
        folder,
        dtype=torch.float32,
        local_files_only=True,
        use_safetensors=True,
        trust_remote_code=False,
        ignore_mismatched_sizes=True,  # Its own error is a RuntimeError, which would pass for a GPU's.
        output_loading_info=True,
        **options,
    )
    # transformers fills what the file lacks with random weights. Only a text encoder's pooler is never used.
    missing = [name for name in report["missing_keys"] if not name.startswith("pooler.")]
    if missing or report["mismatched_keys"]:
        raise ValueError("The weights are another network's.")
    return model
