"""All that serves only the workflow and its two papers. The library never imports it."""
