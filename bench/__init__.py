"""The benchmarks: `python -m bench --help`. Every figure is a ratio to a peer that was measured in the same run."""
