"""Setting, answering and marking homework."""
