"""Extra tabs for results, one module for each family of methods."""
