"""PPMI to vectors: the truncated SVD, by one of three solvers, and then subwords."""
