title: "CDTD, Table 5: sensitivity to its sizes"
notes:
  - The paper calls the number of latents d, the lag l, and the number of experts S.

rows:
  - &latents
    method: cdtd_nce
    head: nce
    features: vit
    variant: "latents={cdtd.dynamics.latents}"
    set: {cdtd.dynamics.latents: 4}
  - {<<: *latents, set: {cdtd.dynamics.latents: 8}}
  - {<<: *latents, set: {cdtd.dynamics.latents: 12}}
  - {<<: *latents, set: {cdtd.dynamics.latents: 16}}
  - &lag {<<: *latents, variant: "lag={cdtd.dynamics.lag}", set: {cdtd.dynamics.lag: 1}}
  - {<<: *lag, set: {cdtd.dynamics.lag: 2}}
  - {<<: *lag, set: {cdtd.dynamics.lag: 3}}
  - &experts
    <<: *latents
    variant: "experts={cdtd.dynamics.experts}"
    set: {cdtd.dynamics.experts: 10}
  - {<<: *experts, set: {cdtd.dynamics.experts: 20}}
  - {<<: *experts, set: {cdtd.dynamics.experts: 35}}
  - {<<: *experts, set: {cdtd.dynamics.experts: 50}}
  - {method: linear_probe, head: linear, features: vit, added: true}

columns:
  - {task: few_shot, source: compositional_base, target: compositional, splits: 1, metrics: [top1]}
