"""The workflow's experiments. They are ours: the paper's own are not in its supplement.

Each of `plan.STUDIES` is a module whose `run(data, settings)` returns a table, and is a pure
function of those two, timings aside.
"""
