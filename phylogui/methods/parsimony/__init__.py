"""Maximum parsimony."""
