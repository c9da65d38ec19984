title: "CDTD, Table 4: ablation of its components"
notes:
  - Adaptation also updates the decoder in UG, the transition in UT, and both in FT.

rows:
  - &nce {method: cdtd_nce, head: nce, features: vit}
  - {<<: *nce, method: no_transition, title: No transition, set: {cdtd.dynamics.prior: normal}}
  - {<<: *nce, method: no_domain, title: No domain encoder, set: {cdtd.dynamics.prior: history}}
  - {<<: *nce, method: no_temporal, title: No temporal modelling, set: {cdtd.dynamics.prior: domain}}
  - <<: *nce
    method: cdtd_ft
    title: CDTD-FT
    set: {cdtd.few_shot.adapts: [encoder, estimator, decoder, transition]}
  - <<: *nce
    method: cdtd_ug
    title: CDTD-UG
    set: {cdtd.few_shot.adapts: [encoder, estimator, decoder]}
  - <<: *nce
    method: cdtd_ut
    title: CDTD-UT
    set: {cdtd.few_shot.adapts: [encoder, estimator, transition]}
  - {method: linear_probe, head: linear, features: vit, added: true}

columns:
  - {task: few_shot, source: compositional_base, target: compositional, splits: 1, metrics: [top1]}
