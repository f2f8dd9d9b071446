"""What needs many fits or many scorings."""
