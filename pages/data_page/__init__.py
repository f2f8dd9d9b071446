"""The parts of the Data page: the first screen, what was read, what to learn, and other evidence."""
