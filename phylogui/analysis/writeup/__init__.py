"""The methods paragraph of a result, with its references and the command that repeats it."""
