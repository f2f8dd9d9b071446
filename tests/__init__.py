"""A package of its own, so that none called `tests` among the installed libraries is imported in its place."""
