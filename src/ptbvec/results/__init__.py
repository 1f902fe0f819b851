"""What the stages make: a sparse matrix or dense vectors, each with its words and how it was made."""
