"""The tables and figures of Oneto et al., drawn from finished results."""
