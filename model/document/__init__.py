"""What the user has set up: the table, the model and the questions, and edits to them."""
