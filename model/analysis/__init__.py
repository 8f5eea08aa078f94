"""From a document to its results."""
