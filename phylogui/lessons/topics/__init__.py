"""A module for each lesson, with its `PARTS`. The numbers come from the same methods as those of an analysis."""
