"""The pretrained models, loaded through transformers: fetching them, and running them on a device."""

import os

# The hub's client reads this as it is imported. Without it, it tells the hub what else is installed.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# transformers would otherwise download compiled kernels from the hub as a model loads, and run them.
os.environ["USE_HUB_KERNELS"] = "NO"
