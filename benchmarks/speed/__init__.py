"""Every timing of whole processes, beside the peers and the limits. `python -m benchmarks.speed --help`."""
