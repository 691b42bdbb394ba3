"""Measurements of Cutline beside its peers. Run `python -m benchmarks --help`."""
