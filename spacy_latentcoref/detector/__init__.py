"""The tree-kernel mention detector (Uryupina and Moschitti 2013)."""
