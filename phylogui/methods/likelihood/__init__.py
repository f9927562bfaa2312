"""Maximum likelihood: one engine, and the fits, searches and tests that run on it."""
