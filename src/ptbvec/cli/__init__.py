"""The command line: a thin layer over the library, and the only part that prints or exits."""
