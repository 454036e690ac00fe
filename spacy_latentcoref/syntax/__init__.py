"""A document's tokens as arrays, one tree type, and its sources."""
