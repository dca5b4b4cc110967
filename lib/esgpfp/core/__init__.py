"""The data that every step shares: ontology, annotations, reference, hits and scores, as arrays."""
