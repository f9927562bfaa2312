"""Methods built on the stable and unstable regions of an alignment."""
