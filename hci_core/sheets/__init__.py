"""Workbooks to the cells of one sheet.

This part runs in a process of its own, since the library that decodes workbooks aborts when it is denied memory. To
start quickly, it imports neither pandas nor numpy.
"""
