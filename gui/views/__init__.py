"""Draw results and emit intents. Views hold no data and do no statistics."""
