"""Sizes past which input is refused. docs/formats.md lists them."""

MAX_SEQUENCE_LENGTH = 60_000  # titin has 35,213 residues; MMseqs2 stops at 65,535
MAX_CONTIG_LENGTH = 20_000_000  # the longest prokaryotic chromosomes have 16 million bases
MAX_NUCLEOTIDES = 2_000_000_000
MAX_ID_LENGTH = 1_000
MAX_LINE_LENGTH = 4_000_000
MAX_LEVELS = 6
MAX_HITS = 10_000
MAX_PARTS = 9_999
MAX_PROTEINS_IN_DETAIL = 100  # in one report
MAX_ONTOLOGY_DEPTH = 100  # GO's longest path has about 20 edges
MAX_RESAMPLES = 20_000
MAX_SUBMITTED_TERMS = 1500  # for each target, by CAFA's rules

# A shorter query is reported in the summary and not searched.
MIN_SEQUENCE_LENGTH = 10
