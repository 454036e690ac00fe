"""Resolved text and pictures."""
