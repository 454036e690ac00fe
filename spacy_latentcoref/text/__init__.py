"""Texts as they come: their markup and layout, and who speaks in them."""
