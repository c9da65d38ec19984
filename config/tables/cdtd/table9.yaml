title: "CDTD, Table 9: its layers"
notes:
  - Read from the trained model. Each transition layer is one matrix for each latent.

rows:
  - {method: cdtd_nce, head: nce, features: vit}

columns:
  - task: layers
    target: compositional_base
    heading: Layer
    metrics: [inputs, outputs, parameters]
