"""Scorers of arcs and the learners that train them."""
