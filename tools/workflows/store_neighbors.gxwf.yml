class: GalaxyWorkflow
label: Store neighbors in parallel
doc: Searches a reference against itself in parts, and makes a new reference that holds the result.
license: MIT
release: 0.1.0
creator:
- class: Organization
  name: The esgpfp developers
inputs:
  Installed reference:
    type: string
    doc: Annotated proteins that this server has ready.
    restrictOnConnections: true
    position:
      left: 0
      top: 0
  Your own reference:
    type: data
    format:
    - directory
    doc: From 'esgpfp build', or a zip of one. If you choose one, it is used instead.
    optional: true
    position:
      left: 0
      top: 130
  Parts:
    type: int
    default: 8
    doc: How many jobs.
    position:
      left: 0
      top: 260
outputs:
  Reference with neighbors:
    outputSource: Join/output
  Description:
    outputSource: Join/description
steps:
  Split:
    tool_id: esgpfp_split
    tool_version: 0.1.0+galaxy1
    doc: The reference's distinct sequences.
    position:
      left: 300
      top: 0
    in:
      parts: Parts
      what|reference|entry: Installed reference
      what|reference|folder: Your own reference
    state:
      what:
        kind: reference
        reference:
          entry:
            __class__: ConnectedValue
          folder:
            __class__: ConnectedValue
      parts:
        __class__: ConnectedValue
    out:
      listing:
        rename: Sizes of the parts
  Find neighbors:
    tool_id: esgpfp_neighbors
    tool_version: 0.1.0+galaxy1
    doc: One job for each part.
    position:
      left: 600
      top: 120
    in:
      part: Split/pieces
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      part:
        __class__: ConnectedValue
  Join:
    tool_id: esgpfp_rebuild
    tool_version: 0.1.0+galaxy1
    doc: A trained reference stays trained.
    position:
      left: 900
      top: 240
    in:
      shards: Find neighbors/shard
      reference|entry: Installed reference
      reference|folder: Your own reference
    state:
      constraints: null
      reference:
        entry:
          __class__: ConnectedValue
        folder:
          __class__: ConnectedValue
      shards:
        __class__: ConnectedValue
      taxonomy: null
      neighbors: false
      train: false
      advanced:
        engine: same
        train_size: null
        labels: auto
        seed: 1
    out:
      output:
        rename: Reference with neighbors
      description:
        rename: Description
