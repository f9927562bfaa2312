"""The window that plays lessons."""
