"""What links the tree with the alignment, and the ways from a tree to its comparisons."""
