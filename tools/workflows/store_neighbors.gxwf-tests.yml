- doc: Store neighbors in parallel
  job:
    Reference:
      class: Directory
      path: ../../test-data/reference
      filetype: directory
    Parts: 2
  outputs:
    Description:
      asserts:
      - that: has_text
        text: 'stored neighbors: yes'
      - that: has_text
        text: 'trained: yes'
