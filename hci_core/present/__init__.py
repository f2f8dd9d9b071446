"""Sentences, figures and the report. The pages draw these same figures."""
