"""Importances and contributions, from a network."""
