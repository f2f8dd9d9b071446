"""What needs refits: validation, comparison, stability, the search for a tree, and the next question."""
