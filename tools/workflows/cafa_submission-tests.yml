- doc: Make a CAFA submission
  job:
    Targets:
      class: File
      path: ../../test-data/cafa_targets.fasta
      filetype: fasta
    Installed reference: sample
    Team: Lab
  outputs:
    # planemo cannot fetch a folder, so `scripts/galaxy check` looks into the submission.
    Verdict:
      asserts:
      - that: has_text
        text: The submission is valid by CAFA4's rules
