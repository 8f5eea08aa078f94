"""Drawing the main plot, and dragging on it."""
