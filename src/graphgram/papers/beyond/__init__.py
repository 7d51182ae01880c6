"""Our own methods beside their peers and published figures. Neither paper has these experiments."""
