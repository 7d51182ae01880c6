"""What a run of the experiments needs around the science: settings, digests, results, records."""
