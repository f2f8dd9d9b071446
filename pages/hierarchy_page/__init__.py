"""The parts of the Hierarchy page. Every control edits the same text as the YAML editor."""
