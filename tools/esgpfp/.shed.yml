name: esgpfp
owner: esgpfp
description: Predict Gene Ontology terms for protein sequences
long_description: |
  ESG, PFP, Top PSI-BLAST and a calibrated blend as composable steps: build a reference, search, score,
  report, export for CAFA or enrichment tools, and evaluate.
categories:
  - Sequence Analysis
  - Ontology Manipulation
type: unrestricted
