- doc: Make a CAFA submission
  job:
    Targets:
      class: File
      path: ../../test-data/cafa_targets.fasta
      filetype: fasta
    Installed reference: sample
    Team: Lab
  outputs:
    Submission:
      asserts:
      - that: has_archive_member
        path: Lab_1_9606_go.txt
    Verdict:
      asserts:
      - that: has_text
        text: The submission is valid by
