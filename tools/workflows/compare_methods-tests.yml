- doc: Compare ESG, PFP and Top PSI-BLAST
  job:
    Proteins:
      class: File
      path: ../../test-data/queries.fasta
      filetype: fasta
    Installed reference: none
    Your own reference:
      class: File
      path: ../../test-data/untrained_reference.zip
      filetype: zip
    Truth:
      class: File
      path: ../../test-data/truth.tsv
      filetype: tabular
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
