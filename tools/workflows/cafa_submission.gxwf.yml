class: GalaxyWorkflow
label: Make a CAFA submission
doc: Predicts the organisers' targets, writes the zip to submit, and checks it against the rules.
license: MIT
release: 0.1.0
creator:
- class: Organization
  name: The esgpfp developers
inputs:
  Targets:
    type: data
    format:
    - fasta
    - fasta.gz
    doc: The organisers' FASTA, with its ids as they are.
    position:
      left: 0
      top: 0
  Installed reference:
    type: string
    doc: Annotated proteins that this server has ready. It must be trained.
    restrictOnConnections: true
    position:
      left: 0
      top: 130
  Your own reference:
    type: data
    format:
    - directory
    doc: From 'esgpfp build', or a zip of one. If you choose one, it is used instead.
    optional: true
    position:
      left: 0
      top: 260
  Team:
    type: string
    doc: In letters and digits. The submission is named after it.
    default: esgpfp
    validators:
    - type: regex
      expression: ^[A-Za-z0-9]+$
      message: Use letters and digits only, as CAFA requires.
      negate: false
    position:
      left: 0
      top: 390
  Taxa:
    type: data
    format:
    - tabular
    - csv
    - tsv
    doc: A table of target and taxon, for ids that do not show their taxon.
    optional: true
    position:
      left: 0
      top: 520
outputs:
  Submission:
    outputSource: Export/exported
  Verdict:
    outputSource: Validate/verdict
steps:
  Predict:
    tool_id: esgpfp_predict
    tool_version: 0.1.0+galaxy1
    doc: With the blend, which is trained for what experiments record.
    position:
      left: 300
      top: 0
    in:
      queries: Targets
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      gene_calls: false
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      scoring:
        method: blend
      taxon: null
      add_terms: null
      limits:
        min_score: 0.01
        top_k: null
        ignore_better_than: 0.0
      search:
        exclude_self: false
        sensitivity: default
        levels: 2
        hits_per_level: 50
        max_hits: 100
        genetic_code: null
      queries:
        __class__: ConnectedValue
    out:
      predictions:
        rename: Predictions
  Export:
    tool_id: esgpfp_export
    tool_version: 0.1.0+galaxy1
    doc: One file for each taxon. It downloads as a zip under its own name, so it is not renamed.
    position:
      left: 600
      top: 150
    in:
      predictions: Predict/predictions
      target|author: Team
      reference|entry: Installed reference
      reference|folder: Your own reference
      target|taxa: Taxa
    state:
      summary: null
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      target:
        format: cafa
        author:
          __class__: ConnectedValue
        model: 1
        taxa:
          __class__: ConnectedValue
        cafa_round: 4
        keywords: null
        max_terms: 1500
      predictions:
        __class__: ConnectedValue
      placeholder: unused
  Validate:
    tool_id: esgpfp_validate
    tool_version: 0.1.0+galaxy1
    doc: Fails if a rule is broken.
    position:
      left: 900
      top: 200
    in:
      submission: Export/exported
    state:
      format: detect
      ontology: null
      submission:
        __class__: ConnectedValue
      cafa_round: null
      placeholder: unused
    out:
      verdict:
        rename: Verdict
