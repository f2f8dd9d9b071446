"""The Explain page: what it is looking at, and a file for each question that it answers."""
