"""Turn what the user did into edits and undo steps, and run long work off the GUI thread."""
