- doc: From annotations to a comparison of methods
  job:
    Sequences:
      class: File
      path: ../../test-data/sequences.fasta.gz
      filetype: fasta.gz
    Annotations:
      class: File
      path: ../../test-data/annotations.tsv.gz
      filetype: tabular.gz
    Ontology:
      class: File
      path: ../../test-data/go.obo.gz
      filetype: obo
    Targets for each species: 20
  outputs:
    Methods side by side:
      asserts:
      - that: has_text_matching
        expression: Top PSI-BLAST +all +(1|0\.[4-9])
    Metrics:
      asserts:
      - that: has_text_matching
        expression: ESG\tall\tfmax\t(1|0\.[4-9])
      - that: has_text_matching
        expression: PFP\tall\tfmax\t(1|0\.[4-9])
      - that: has_text_matching
        expression: Top PSI-BLAST\tall\tfmax\t(1|0\.[4-9])
    Paired tests:
      asserts:
      - that: has_text_matching
        expression: ESG\tPFP\tall\tfmax
