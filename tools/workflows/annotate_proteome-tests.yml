- doc: Annotate a proteome
  job:
    Proteins:
      class: File
      path: ../../test-data/queries.fasta
      filetype: fasta
    Installed reference: sample
  outputs:
    Summary:
      asserts:
      - that: has_text_matching
        expression: A7UXE4\tannotated
    GFF3:
      asserts:
      - that: has_text_matching
        expression: ID=A7UXE4;.*Ontology_term=.*GO:0003723
    Report:
      asserts:
      - that: has_size
        min: 20000
    Terms for enrichment:
      asserts:
      - that: has_text_matching
        expression: A7UXE4\tGO:0003723\n
