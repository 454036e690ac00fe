"""Model variants: search space, substructures, gold constraint and cost."""
