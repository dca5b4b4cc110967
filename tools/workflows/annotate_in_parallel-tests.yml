- doc: Annotate a proteome in parallel
  job:
    Proteins:
      class: File
      path: ../../test-data/queries.fasta
      filetype: fasta
    Installed reference: sample
    Parts: 2
  outputs:
    Summary:
      asserts:
      - that: has_text
        text: annotated
        n: 6
      - that: has_text
        text: best_hit_name
        n: 1
    Predictions:
      asserts:
      - that: has_text_matching
        expression: A7UXE4\tGO:0003723\t(1|0\.[89])
