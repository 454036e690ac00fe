"""Candidate antecedents and the feature sets that describe them."""
