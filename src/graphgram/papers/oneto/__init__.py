"""Choosing a configuration: by cross-validation, or by π and then cross-validation."""
