"""Runs a module as on a processor without bfloat16: plain_processor MODULE [ARGUMENT...]"""

import runpy
import sys


class _Hider:
    """It waits for the import, so that torch is loaded no sooner than it would have been."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "inference.backbones.device":
            import torch

            abilities = {key: has for key, has in torch.cpu.get_capabilities().items() if "bf16" not in key}
            torch.cpu.get_capabilities = lambda: abilities


if __name__ == "__main__":
    sys.meta_path.insert(0, _Hider())
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
