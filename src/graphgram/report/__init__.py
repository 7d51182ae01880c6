"""Tables, figures and pages, drawn from finished results."""
