"""Sentences, figures, the report and the workbook. The pages draw these same figures."""
