"""The model and its results in other hands: the workbook and CSV."""
