"""The shapes that mark the columns of an alignment, in the window and in figures."""

# For each class of column, the top and bottom of its mark in the band, as shares of the band's height, and the
# character that looks like it. The shapes differ, so that the colours need not be told apart.
BAND_SHAPES = ((0.75, 1.0, "▂"), (0.0, 1.0, "█"), (0.0, 0.5, "▀"), (0.5, 1.0, "▄"))
MARK_SYMBOLS = "▼◆●■"
