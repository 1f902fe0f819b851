"""Vectors and matrices to and from the files of other tools."""
