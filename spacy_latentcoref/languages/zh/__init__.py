"""Chinese: its word lists, and where a name fits in resolved text."""
