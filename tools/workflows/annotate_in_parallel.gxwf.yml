class: GalaxyWorkflow
label: Annotate a proteome in parallel
doc: Splits the proteins, predicts each part as a job of its own, and merges the results, which equal those of one job.
license: MIT
release: 0.1.0
creator:
- class: Organization
  name: The esgpfp developers
inputs:
  Proteins:
    type: data
    format:
    - fasta
    - fasta.gz
    doc: FASTA, with a different id for each protein.
    position:
      left: 0
      top: 0
  Parts:
    type: int
    default: 4
    doc: How many jobs.
    position:
      left: 0
      top: 130
  Installed reference:
    type: string
    doc: Annotated proteins that this server has ready.
    restrictOnConnections: true
    position:
      left: 0
      top: 260
  Your own reference:
    type: data
    format:
    - directory
    doc: From 'esgpfp build', or a zip of one. If you choose one, it is used instead.
    optional: true
    position:
      left: 0
      top: 390
  Organism:
    type: string
    doc: An NCBI taxon id, or a name such as Bacteria.
    optional: true
    position:
      left: 0
      top: 520
outputs:
  Summary:
    outputSource: Merge summaries/merged
  Predictions:
    outputSource: Merge predictions/merged
  Hits:
    outputSource: Merge hits/merged
steps:
  Split:
    tool_id: esgpfp_split
    tool_version: 0.1.0+galaxy1
    doc: Into a collection.
    position:
      left: 300
      top: 20
    in:
      what|queries: Proteins
      parts: Parts
    state:
      what:
        kind: queries
        genetic_code: null
        queries:
          __class__: ConnectedValue
      parts:
        __class__: ConnectedValue
    out:
      listing:
        rename: Sizes of the parts
  Predict:
    tool_id: esgpfp_predict
    tool_version: 0.1.0+galaxy1
    doc: One job for each part.
    position:
      left: 600
      top: 170
    in:
      queries: Split/pieces
      taxon: Organism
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
        method: best
      taxon:
        __class__: ConnectedValue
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
  Merge summaries:
    tool_id: esgpfp_merge
    tool_version: 0.1.0+galaxy1
    doc: In the first order.
    position:
      left: 900
      top: 80
    in:
      tables: Predict/summary
    state:
      tables:
        __class__: ConnectedValue
      placeholder: unused
    out:
      merged:
        rename: Summary
  Merge predictions:
    tool_id: esgpfp_merge
    tool_version: 0.1.0+galaxy1
    doc: In the first order.
    position:
      left: 900
      top: 280
    in:
      tables: Predict/predictions
    state:
      tables:
        __class__: ConnectedValue
      placeholder: unused
    out:
      merged:
        rename: Predictions
  Merge hits:
    tool_id: esgpfp_merge
    tool_version: 0.1.0+galaxy1
    doc: In the first order.
    position:
      left: 900
      top: 480
    in:
      tables: Predict/hits
    state:
      tables:
        __class__: ConnectedValue
      placeholder: unused
    out:
      merged:
        rename: Hits
