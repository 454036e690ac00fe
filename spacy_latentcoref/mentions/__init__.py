"""Candidate mentions, their properties, and the tree-kernel detector."""
