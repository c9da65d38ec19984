title: "CDTD: does it recover known latents?"
notes:
  - MCC is the mean absolute correlation between true and recovered latents, on held-out sequences,
    after the last epoch of one run. The benchmark is that of TDRL (Yao et al. 2022).

rows:
  - {method: cdtd, title: CDTD}
  - method: no_transition
    title: No transition
    set: {cdtd.known_answer.dynamics.prior: normal}
  - method: domain_sees_present
    title: With a z^u that has seen the present frame
    set: {cdtd.known_answer.dynamics.domain_sees: present}

columns:
  - {task: known_answer, setting: tdrl, metrics: [mcc]}
