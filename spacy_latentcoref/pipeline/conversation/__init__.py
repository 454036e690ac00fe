"""A running chat, resolved one turn at a time."""
