title: "CDTD, Table 8: adding the domain estimate u to other methods"
notes:
  - The probe is a logistic regression on mean features. With u, it also gets the mean of z^u, which
    is CDTD's estimate of a clip's domain.
  - The probes stand in for the paper's other methods, whose own classifiers are not run here.

rows:
  - {method: linear_probe, head: linear, features: vit, added: true}
  - {method: linear_probe_u, head: linear_u, features: vit, added: true}
  - {method: probe, head: linear, features: imported, added: true}
  - {method: probe_u, head: linear_u, features: imported, added: true}
  - {method: cdtd_ce, head: ce, features: vit}
  - {method: cdtd_nce, head: nce, features: vit}

columns:
  - {task: few_shot, source: compositional_base, target: compositional, splits: 1, metrics: [top1]}
