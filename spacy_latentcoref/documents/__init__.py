"""Texts as they come: of any length, with any line ends."""
