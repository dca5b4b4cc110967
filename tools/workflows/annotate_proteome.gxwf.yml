class: GalaxyWorkflow
label: Annotate a proteome
doc: Names the proteins and predicts their GO terms. It ends in a summary table, a GFF3, a report, and terms for enrichment tools.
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
    doc: FASTA of proteins, coding sequences or a prokaryote's contigs.
    position:
      left: 0
      top: 0
  Installed reference:
    type: string
    doc: Annotated proteins that this server has ready.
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
  Organism:
    type: string
    doc: An NCBI taxon id, or a name such as Bacteria.
    optional: true
    position:
      left: 0
      top: 390
  Gene models:
    type: data
    format:
    - gff3
    - gff
    - gtf
    doc: The GFF3 or GTF that the proteins came from.
    optional: true
    position:
      left: 0
      top: 520
outputs:
  Summary:
    outputSource: Predict/summary
  Predictions:
    outputSource: Predict/predictions
  GFF3:
    outputSource: Annotate the gene models/exported
  Report:
    outputSource: Draw the report/report
  Terms for enrichment:
    outputSource: Export/exported
steps:
  Predict:
    tool_id: esgpfp_predict
    tool_version: 0.1.0+galaxy1
    doc: Search and score.
    position:
      left: 300
      top: 40
    in:
      queries: Proteins
      taxon: Organism
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      gene_calls: true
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
    out:
      genes:
        hide: true
      proteins:
        hide: true
      summary:
        rename: Summary
      predictions:
        rename: Predictions
      hits:
        rename: Hits
  Draw the report:
    tool_id: esgpfp_report
    tool_version: 0.1.0+galaxy1
    doc: Coverage, main functions and methods.
    position:
      left: 660
      top: 0
    in:
      predictions: Predict/predictions
      hits: Predict/hits
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      proteins: null
      advanced:
        slim: null
        fam: null
        queries: null
      predictions:
        __class__: ConnectedValue
      hits:
        __class__: ConnectedValue
      placeholder: unused
    out:
      report:
        rename: Report
  Export:
    tool_id: esgpfp_export
    tool_version: 0.1.0+galaxy1
    doc: Confident terms with their ancestors.
    position:
      left: 660
      top: 380
    in:
      predictions: Predict/predictions
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      summary: null
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      target:
        format: pairs
        confidence: medium
        terms: usual
        genes: null
      predictions:
        __class__: ConnectedValue
      placeholder: unused
    out:
      exported:
        rename: Terms for enrichment
  Annotate the gene models:
    tool_id: esgpfp_export
    tool_version: 0.1.0+galaxy1
    doc: Yours, or those called on contigs. With neither, each protein gets a feature.
    position:
      left: 660
      top: 680
    in:
      predictions: Predict/predictions
      summary: Predict/summary
      target|gff: Gene models
      target|called: Predict/genes
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      summary:
        __class__: ConnectedValue
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      target:
        format: gff3
        gff:
          __class__: ConnectedValue
        called:
          __class__: ConnectedValue
        confidence: medium
      predictions:
        __class__: ConnectedValue
      placeholder: unused
    out:
      exported:
        rename: GFF3
