"""Each claim of the two papers, with a verdict that a stated rule computes from the results."""
