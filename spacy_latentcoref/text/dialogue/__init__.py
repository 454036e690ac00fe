"""Who speaks, and to whom."""
