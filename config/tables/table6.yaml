title: "Table 6: the values of the privacy attributes"
notes:
  - The paper's table lists the values. The counts of videos are our addition.
  - A video's value is the one that covers most of its frames. Meanings are in the dataset's terms.

rows:
  - method: annotations

columns:
  - task: values
    target: graded_privacy
    each_attribute: true
    setting: "{target}/{attribute}"
    heading: "{target}"
    metrics: [videos]
    meanings:
      gender: {0: unidentifiable, 1: male, 2: female, 3: mixed}
      skin_color: {0: unidentifiable, 1: white, 2: yellow, 3: black, 4: mixed}
      face: {0: invisible, 1: partial, 2: complete}
      nudity: {0: none, 1: partial, 2: semi}
      relationship: {0: unidentifiable, 1: identifiable}
