"""English: its word lists, and the grammar of resolved text."""
