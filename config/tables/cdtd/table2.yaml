title: "CDTD, Table 2: all-way k-shot accuracy on other datasets"
notes:
  - The shots are the labelled clips of each class. Our CLIP head corrects CLIP's zero-shot answer
    from them, by the features and the latents. Its control has the features alone.

rows:
  - {method: cdtd_nce, head: nce, features: vit}
  - {method: cdtd_clip, head: clip, features: vit, added: true}
  - method: clip_control
    title: CLIP head (no latents)
    added: true
    head: clip
    features: vit
    set: {cdtd.few_shot.latent_weight: [0], cdtd.few_shot.representation_steps: [0]}
  - {method: linear_probe, head: linear, features: vit, added: true}

columns:
  - {task: few_shot, source: transfer_base, target: all_way, splits: 1, metrics: [top1]}
