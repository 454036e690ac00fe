"""The English grammar of resolved text."""
