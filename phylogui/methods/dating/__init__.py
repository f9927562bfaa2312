"""Time trees from a given tree: calibrations, tip dates, least squares and the test of the clock."""
