title: "CDTD: does it recover known latents?"
notes:
  - This table is our addition. The paper has none like it.
  - MCC is measured on held-out sequences, after the last epoch of one run. CDTD has the loss weights
    and the prior of the other tables. z^u is its estimate of a sequence's domain.
  - The first benchmark is that of TDRL (Yao et al. 2022). In the second, a hidden domain sets the
    spread of each latent's noise.

rows:
  - {method: cdtd, title: CDTD}
  - method: equal_kl_weights
    title: With the paper's β on the first frames too
    set: {cdtd.known_answer.dynamics.first_kl_weight: 0.02}
  - method: no_domain
    title: No z^u
    set: {cdtd.known_answer.dynamics.prior: history}
  - method: no_transition
    title: No transition
    set: {cdtd.known_answer.dynamics.prior: normal}
  - method: domain_sees_present
    title: With a z^u that has seen the present frame
    set: {cdtd.known_answer.dynamics.domain_sees: present}
  - {method: fastica, title: FastICA, set: {cdtd.known_answer.solver: fastica}}

columns:
  - {task: known_answer, setting: tdrl, metrics: [mcc]}
  - task: known_answer
    setting: changing_domain
    metrics: [mcc]
    set: {cdtd.known_answer.process: changing_domain}
