title: "CDTD: what costs it accuracy?"
notes:
  - This table is our addition. The paper has none like it.
  - The backbone is frozen unless a row says that it is tuned.
    Summing the squared errors over the features weakens the prior.

rows:
  - &ce {method: cdtd_ce, head: ce, features: vit, set: {features.vit.tuned: false}}
  - <<: *ce
    method: cdtd_weak_prior
    title: CDTD, CE, summed errors
    set: {features.vit.tuned: false, cdtd.dynamics.reconstruction: sum}
  - <<: *ce
    method: cdtd_wide
    title: CDTD, CE, summed errors, 64 latents
    set: {features.vit.tuned: false, cdtd.dynamics.reconstruction: sum, cdtd.dynamics.latents: 64,
          cdtd.dynamics.experts: 4}
  - {<<: *ce, method: cdtd_tuned, set: {features.vit.tuned: true}}
  - {<<: *ce, method: linear_probe, head: linear}
  - {method: linear_probe_tuned, head: linear, features: vit, set: {features.vit.tuned: true}}

columns:
  - {task: few_shot, source: compositional_base, target: compositional, splits: 1, metrics: [top1]}
