"""The tables and figures of Shivanna et al., drawn from finished results."""
