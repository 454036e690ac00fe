"""Texts as they come: of any length, in markup, or laid out for a page.

The pipeline reads a text's prose, and the results are mapped back to the text.
"""
