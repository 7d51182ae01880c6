"""Compilation, memory limits and atomic files, for every layer."""
