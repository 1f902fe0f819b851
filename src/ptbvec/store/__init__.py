"""Named arrays to and from an uncompressed .npz, streamed. Knows nothing of what they mean."""
