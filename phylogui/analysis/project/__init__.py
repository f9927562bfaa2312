"""All of a user's work as one immutable value, and the file that keeps it."""
