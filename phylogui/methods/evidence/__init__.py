"""What the columns of an alignment say about the branches of a tree."""
