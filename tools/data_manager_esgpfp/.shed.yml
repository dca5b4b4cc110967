name: data_manager_esgpfp
owner: esgpfp
description: Install references for esgpfp
long_description: |
  Builds an esgpfp reference from an administrator's files or URLs, and adds it to the esgpfp_references table.
categories:
  - Data Managers
type: unrestricted
