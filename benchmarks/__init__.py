"""Each module measures Upstander beside a peer, in one run. `python -m benchmarks.NAME --help` has its settings."""
