"""Where work runs and where its results wait: threads and temporary files, or a cluster."""
