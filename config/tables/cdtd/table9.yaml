title: "CDTD, Table 9: its layers"
notes:
  - The sizes are read from the trained model. Each transition layer is one matrix for each latent.
added_metrics: [parameters]

rows:
  - {method: cdtd_nce, head: nce, features: vit}

columns:
  - task: layers
    target: compositional_base
    heading: Layer
    metrics: [inputs, outputs, parameters]
