"""The two spaCy components, the Doc view, and their weights."""
