"""Charts, and the marks that are drawn on them."""
