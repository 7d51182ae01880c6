"""Our own learner: several kernels on graphs, weighed by the evidence. See docs/learning.md."""
