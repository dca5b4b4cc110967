"""Making a reference, or the data for a benchmark, from the user's files."""
