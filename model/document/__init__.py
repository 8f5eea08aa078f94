"""The document (the table, the model to fit and all other undoable settings), and edits to it."""
