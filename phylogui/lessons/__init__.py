"""Lessons, without Qt. The `catalog` lists the `topics`; each has parts, which turn their `inputs` into steps."""
