"""How the loops of `util.jit` run: as plain Python, or as machine code from a cache or numba."""
