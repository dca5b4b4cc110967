- doc: Store neighbors in parallel
  job:
    Installed reference: none
    Your own reference:
      class: File
      path: ../../test-data/untrained_reference.zip
      filetype: zip
    Parts: 2
  outputs:
    Description:
      asserts:
      - that: has_text
        text: 'stored neighbors: yes'
      - that: has_text
        text: 'proteins: 1,856'
