"""Whether to believe a fit, judged as suits the way in which it was made."""
