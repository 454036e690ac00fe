"""The record of an entity: its mentions, and the name, aliases, type and gender that they give."""
