"""What is particular to a language, mostly as data."""
