"""The alignment view."""
