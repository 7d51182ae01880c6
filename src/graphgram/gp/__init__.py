"""Gaussian processes on given kernel matrices. Nothing here knows of graphs."""
