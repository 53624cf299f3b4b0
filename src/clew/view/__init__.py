"""Pictures of boards and results, for the terminal and the browser."""
