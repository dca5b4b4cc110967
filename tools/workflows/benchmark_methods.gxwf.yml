class: GalaxyWorkflow
label: From annotations to a comparison of methods
doc: Holds out some annotated proteins, builds a reference from the rest, and measures ESG, PFP and Top PSI-BLAST on them.
license: MIT
release: 0.1.0
creator:
- class: Organization
  name: The esgpfp developers
inputs:
  Sequences:
    type: data
    format:
    - fasta
    - fasta.gz
    doc: Protein FASTA.
    position:
      left: 0
      top: 200
  Annotations:
    type: data
    format:
    - tabular
    - tabular.gz
    - txt
    doc: GAF, or a table of protein, GO term and, for species, taxon.
    position:
      left: 0
      top: 330
  Ontology:
    type: data
    format:
    - obo
    doc: go-basic.obo.
    position:
      left: 0
      top: 460
  Targets for each species:
    type: int
    default: 200
    doc: How many proteins to hold out.
    position:
      left: 0
      top: 590
  Species:
    type: string
    doc: NCBI taxon ids, with spaces between, to take the targets from. By default all.
    optional: true
    position:
      left: 0
      top: 720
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
  Hold out:
    tool_id: esgpfp_benchmark
    tool_version: 0.1.0+galaxy1
    doc: Targets and their identical copies leave the reference.
    position:
      left: 300
      top: 200
    in:
      sequences: Sequences
      annotations: Annotations
      ontology: Ontology
      design|per_species: Targets for each species
      advanced|species: Species
    state:
      taxonomy: null
      annotations:
        __class__: ConnectedValue
      design:
        kind: holdout
        hold_out: null
        per_species:
          __class__: ConnectedValue
        require_hit: false
        max_identity: null
        seed: 1
      advanced:
        evidence: usual
        species:
          __class__: ConnectedValue
      sequences:
        __class__: ConnectedValue
      ontology:
        __class__: ConnectedValue
      placeholder: unused
  Build:
    tool_id: esgpfp_build
    tool_version: 0.1.0+galaxy1
    doc: From what is left.
    position:
      left: 600
      top: 560
    in:
      sequences: Hold out/reference_sequences
      annotations: Hold out/reference_annotations
      ontology: Ontology
    state:
      constraints: null
      annotations:
        __class__: ConnectedValue
      taxonomy: null
      neighbors: false
      train: false
      advanced:
        engine: mmseqs
        evidence: all
        keep_unannotated: false
        train_size: null
        labels: auto
        seed: 1
      sequences:
        __class__: ConnectedValue
      ontology:
        __class__: ConnectedValue
      placeholder: unused
  Search:
    tool_id: esgpfp_search
    tool_version: 0.1.0+galaxy1
    doc: Once, for all three methods.
    position:
      left: 900
      top: 200
    in:
      queries: Hold out/targets
      reference|folder: Build/output
    state:
      reference:
        entry: none
        folder:
          __class__: ConnectedValue
      search:
        exclude_self: false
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
      left: 1200
      top: 0
    in:
      hits: Search/hits
      reference|folder: Build/output
    state:
      reference:
        entry: none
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
      left: 1200
      top: 330
    in:
      hits: Search/hits
      reference|folder: Build/output
    state:
      reference:
        entry: none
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
      left: 1200
      top: 660
    in:
      hits: Search/hits
      reference|folder: Build/output
    state:
      reference:
        entry: none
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
      left: 1530
      top: 260
    in:
      predictions:
        source:
        - Score by ESG/predictions
        - Score by PFP/predictions
        - Score by Top PSI-BLAST/predictions
      truth: Hold out/truth
      reference|folder: Build/output
    state:
      reference:
        entry: none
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
