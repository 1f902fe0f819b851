"""Questions about vectors: how good they are, why two words are alike, how sure that is, and what changed."""
