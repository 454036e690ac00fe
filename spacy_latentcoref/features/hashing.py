"""Feature values to rows of a weight table, for users' own feature sets."""

from spacy_latentcoref.util.hashing import buckets, hash_columns, pair

__all__ = ["buckets", "hash_columns", "pair"]
