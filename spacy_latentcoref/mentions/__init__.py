"""Candidate mentions, and the table of what is known of each."""
