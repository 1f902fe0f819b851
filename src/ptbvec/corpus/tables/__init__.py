"""Records in CSV, TSV, JSON Lines or Parquet to batches of text."""
