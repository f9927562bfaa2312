"""The controls of the analysis panel. A module here supplies special ones by defining `EDITORS`: see `base`."""
