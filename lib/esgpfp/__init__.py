"""Gene Ontology terms for protein sequences. The Python interface is `esgpfp.api`."""

__version__ = "0.1.0"
