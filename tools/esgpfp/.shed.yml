name: esgpfp
owner: esgpfp
description: Predict Gene Ontology terms for protein sequences
long_description: |
  Names proteins and predicts their GO terms by a consensus of their homologs, by a blend for CAFA, or by ESG and PFP.
  The tools are composable steps: build a reference, search, score, report, explain, enrich, export and evaluate.
  They need the table esgpfp_references, which data_manager_esgpfp fills, or a reference in the history.
categories:
  - Sequence Analysis
  - Ontology Manipulation
type: unrestricted
