"""Checking, repairing, aligning and editing data. Every edit returns new data and leaves the old as it was."""
