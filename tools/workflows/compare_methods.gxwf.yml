class: GalaxyWorkflow
label: Compare ESG, PFP and Top PSI-BLAST
doc: Scores the three methods on one search, with each protein's own entry left out, and measures them against a truth.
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
      top: 200
  Installed reference:
    type: string
    doc: Annotated proteins that this server has ready.
    restrictOnConnections: true
    position:
      left: 0
      top: 330
  Your own reference:
    type: data
    format:
    - directory
    doc: From 'esgpfp build', or a zip of one. If you choose one, it is used instead.
    optional: true
    position:
      left: 0
      top: 460
  Truth:
    type: data
    format:
    - tabular
    - txt
    doc: GAF, or a table of protein and GO term.
    position:
      left: 0
      top: 590
outputs:
  Methods side by side:
    outputSource: Evaluate/overview
  Metrics:
    outputSource: Evaluate/summary
  Curves:
    outputSource: Evaluate/plot
  Paired tests:
    outputSource: Evaluate/comparisons
steps:
  Search:
    tool_id: esgpfp_search
    tool_version: 0.1.0+galaxy1
    doc: Once, for all three methods.
    position:
      left: 300
      top: 120
    in:
      queries: Proteins
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      search:
        exclude_self: true
        sensitivity: default
        levels: 2
        hits_per_level: 50
        max_hits: 100
        genetic_code: null
      queries:
        __class__: ConnectedValue
  Score by ESG:
    tool_id: esgpfp_score
    tool_version: 0.1.0+galaxy1
    doc: ESG with its default settings.
    position:
      left: 600
      top: 0
    in:
      hits: Search/hits
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      scoring:
        method: esg
        fam: null
        options:
          propagate: false
          stage_weight: 0.5
          fam_threshold: 0.7
          use_levels: null
          use_hits: null
          max_evalue: 1000.0
      taxon: null
      add_terms: null
      limits:
        min_score: 0.01
        top_k: null
        ignore_better_than: 0.0
      imported:
        queries: null
      hits:
        __class__: ConnectedValue
      placeholder: unused
    out:
      predictions:
        rename: ESG
      summary:
        rename: ESG summary
  Score by PFP:
    tool_id: esgpfp_score
    tool_version: 0.1.0+galaxy1
    doc: PFP with its default settings.
    position:
      left: 600
      top: 330
    in:
      hits: Search/hits
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      scoring:
        method: pfp
        fam: null
        options:
          no_fam: false
          parent_transfer: false
          use_hits: null
          max_evalue: 100.0
      taxon: null
      add_terms: null
      limits:
        min_score: 0.01
        top_k: null
        ignore_better_than: 0.0
      imported:
        queries: null
      hits:
        __class__: ConnectedValue
      placeholder: unused
    out:
      predictions:
        rename: PFP
      summary:
        rename: PFP summary
  Score by Top PSI-BLAST:
    tool_id: esgpfp_score
    tool_version: 0.1.0+galaxy1
    doc: Top PSI-BLAST with its default settings.
    position:
      left: 600
      top: 660
    in:
      hits: Search/hits
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      scoring:
        method: top
        options:
          max_evalue: 0.01
      taxon: null
      add_terms: null
      limits:
        min_score: 0.01
        top_k: null
        ignore_better_than: 0.0
      imported:
        queries: null
      hits:
        __class__: ConnectedValue
      placeholder: unused
    out:
      predictions:
        rename: Top PSI-BLAST
      summary:
        rename: Top PSI-BLAST summary
  Evaluate:
    tool_id: esgpfp_evaluate
    tool_version: 0.1.0+galaxy1
    doc: CAFA's and the papers' measures, with intervals.
    position:
      left: 930
      top: 260
    in:
      predictions:
        source:
        - Score by ESG/predictions
        - Score by PFP/predictions
        - Score by Top PSI-BLAST/predictions
      truth: Truth
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
        ontology: null
      preset: cafa2
      rules:
        evidence: all
        mode: full
        cutoff: 0.35
        propagation: preset
        roots: preset
        step: null
        max_terms: null
        min_positives: 10
        ia: null
        annotations: null
        known: null
        by_knowledge: false
      extras:
        bootstrap: 1000
        seed: 1
        groups: null
        per_protein: false
        by_depth: false
        write_ia: false
        domains: null
        pfam2go: null
        plot_format: pdf
        per_term: false
      predictions:
        __class__: ConnectedValue
      truth:
        __class__: ConnectedValue
      others: null
    out:
      overview:
        rename: Methods side by side
      summary:
        rename: Metrics
      plot:
        rename: Curves
      comparisons:
        rename: Paired tests
      curves:
        hide: true
