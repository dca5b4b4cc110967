"""The formats of `export`. Each is a function of a path and an `Export`."""
