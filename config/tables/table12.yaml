title: "Table 12: cost at batch 1"
notes:
  - as_published is the paper's full-size model, whatever the preset, and as_trained is what this
    preset trains. Both have 400 classes. GMACs, which the paper calls GFLOPs, are counted by
    torch's FlopCounterMode. Latency is a median, on one CPU thread or with mixed precision on a GPU.
  - TC-CLIP was not run. Of its cost on a GPU, the paper says only that it takes 10 times the time
    of I3D on flow + MHI, and 6.8 times the memory. Published times are from the paper's machine.

rows:
  - &published
    method: i3d_flow
    variant: as_published
    set:
      model.compact: false
      model.preprocessing: null
      model.width: 1
      model.depth: 1
      model.embedding: 512
      model.flow_stem: as_published
      recipe: {flow: {frames: 128, size: 112}, mhi: {frames: 32, size: 224}}
      frames: {frames: 16, size: 224}
      crop: {flow: 112, mhi: 224, rgb: 224}
  - {<<: *published, method: i3d_flow_mhi}
  - {<<: *published, method: x3d_flow_mhi}
  - {<<: *published, method: r2plus1d_rgb}
  - &trained {method: i3d_flow, variant: as_trained, added: true}
  - {<<: *trained, method: i3d_flow_mhi}
  - {<<: *trained, method: x3d_flow_mhi}
  - {<<: *trained, method: r2plus1d_rgb}

columns:
  - task: cost
    heading: One clip
    metrics: [parameters_m, gmacs, cpu_ms, cpu_memory_mb, gpu_ms, gpu_memory_mb]
