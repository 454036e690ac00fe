"""The packaged weights, and the finding of weights."""
