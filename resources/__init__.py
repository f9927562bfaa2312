"""Examples, rate matrices and icons."""
