"""Anything readable to a spool of token ids: sources -> batches of text -> chunks of ids -> the spool."""
