"""A whole resolver: its recipe, its stored form, and its results on a Doc."""
