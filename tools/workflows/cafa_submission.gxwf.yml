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
    doc: FASTA, with a different id for each protein.
    position:
      left: 0
      top: 0
  Reference:
    type: data
    format:
    - directory
    doc: A trained one from 'esgpfp build', or a zip of one.
    position:
      left: 0
      top: 150
  Team:
    type: string
    doc: One word of letters and digits.
    default: esgpfp
    position:
      left: 0
      top: 380
outputs:
  Submission:
    outputSource: Export/exported
  Verdict:
    outputSource: Validate/verdict
steps:
  Predict:
    tool_id: esgpfp_predict
    tool_version: 0.1.0+galaxy0
    doc: With the blend, which is trained for what experiments record.
    position:
      left: 300
      top: 0
    in:
      queries: Targets
      reference|folder: Reference
    state:
      gene_calls: false
      reference:
        source: history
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
    tool_version: 0.1.0+galaxy0
    doc: One file for each taxon, zipped.
    position:
      left: 600
      top: 150
    in:
      predictions: Predict/predictions
      reference|folder: Reference
      target|author: Team
    state:
      summary: null
      reference:
        source: history
        folder:
          __class__: ConnectedValue
      target:
        format: cafa
        author:
          __class__: ConnectedValue
        model: 1
        zip: true
        taxa: null
        cafa_round: 4
        keywords: null
        max_terms: 1500
      predictions:
        __class__: ConnectedValue
    out:
      exported:
        rename: Submission
  Validate:
    tool_id: esgpfp_validate
    tool_version: 0.1.0+galaxy0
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
    out:
      verdict:
        rename: Verdict
